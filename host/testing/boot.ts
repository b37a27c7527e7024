import { fileURLToPath } from 'node:url';
import { InputError } from '../errors.ts';
import { loadFirmware } from '../files/firmware.ts';
import { EEPROM_BYTES } from '../link/board.ts';
import { EmulatedLink } from '../link/emulated.ts';
import type { Board, BootOptions } from './api.d.ts';
import { Harness } from './harness.ts';

export async function boot(
  firmware: string | URL,
  { seed, eeprom, engine }: BootOptions = {},
): Promise<Board> {
  if (!firmware) throw new InputError('boot needs the path of a .hex, an .elf, or a folder with wokwi.toml.');
  if (eeprom && eeprom.length !== EEPROM_BYTES) {
    throw new InputError(`An EEPROM image has ${EEPROM_BYTES} bytes, not ${eeprom.length}.`);
  }
  const path = typeof firmware === 'string' ? firmware : fileURLToPath(firmware);
  return new Harness(new EmulatedLink({ firmware: loadFirmware(path), seed, eeprom, engine }));
}
