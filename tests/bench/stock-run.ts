/** Runs a hex on stock avr8js until it has printed its last line. It loads no more than that needs. */
import { readFileSync } from 'node:fs';
import { AVRSPI, spiConfig } from 'avr8js';
import MemoryMap from 'nrf-intel-hex';
import { stockUno } from '../support/stock.ts';

const board = stockUno(MemoryMap.fromHex(readFileSync(process.argv[2], 'utf8')).slicePad(0, 32768));
new AVRSPI(board.cpu, spiConfig, 16e6);
for (let ms = 0; ms < 60_000 && !/done.*\r\n$/.test(board.output.slice(-40)); ms += 10) board.runFor(10);
process.stdout.write(board.output);
