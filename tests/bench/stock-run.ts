/** Runs a hex on stock avr8js until it has printed its last line. */
import { loadFirmware } from '../../host/files/firmware.ts';
import { stockUno } from '../support/stock.ts';

const board = stockUno(loadFirmware(process.argv[2]).flash);
for (let ms = 0; ms < 60_000 && !/done.*\r\n$/.test(board.output.slice(-40)); ms += 10) board.runFor(10);
process.stdout.write(board.output);
