import { join } from 'node:path';
import { CYCLES_PER_MS, Uno } from '../../emulator/index.ts';
import { loadFirmware } from '../../host/files/firmware.ts';

export const ROOT = join(import.meta.dirname, '../..');

export const sketchFolder = (name: string) => join(ROOT, 'tests/fixtures/sketches', name);
export const hexPath = (name: string) => join(sketchFolder(name), `${name}.hex`);
export const sketch = (name: string) => loadFirmware(hexPath(name));

/** A bare Uno that records what it prints. */
export function recordingUno(options) {
  const uno = new Uno(options);
  const board = {
    uno,
    output: '',
    runFor(ms: number) {
      uno.run(uno.cycles + ms * CYCLES_PER_MS);
      return board.output;
    },
  };
  uno.serial.onByte = (byte) => {
    board.output += String.fromCharCode(byte);
  };
  return board;
}
