export {
  CYCLES_PER_MS,
  EEPROM_BYTES,
  FLASH_BYTES,
  FLASH_PAGE_BYTES,
  RAMEND,
  RAMSTART,
} from './atmega328p.ts';
export type { Fault } from './core.ts';
export { interpreter } from './engine.ts';
export { FIRST_ANALOG_PIN, PIN_COUNT, SUPPLY_VOLTS } from './pins.ts';
export { Uno, type UnoOptions } from './uno.ts';
