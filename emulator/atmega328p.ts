/** The sizes, addresses and bits of the ATmega328P on an Uno, named as in its datasheet. */

export const CLOCK_HZ = 16_000_000;
export const CYCLES_PER_MS = CLOCK_HZ / 1000;

export const FLASH_BYTES = 32_768;
export const FLASH_WORDS = FLASH_BYTES / 2;
export const FLASH_PAGE_BYTES = 128;
export const ERASED_WORD = 0xffff;
export const EEPROM_BYTES = 1024;
export const SRAM_BYTES = 2048;
/** The data address of I/O address 0, just past the 32 registers. */
export const FIRST_IO = 0x20;
export const RAMSTART = 0x100;
export const RAMEND = RAMSTART + SRAM_BYTES - 1;

export const SMCR = 0x53;
export const MCUSR = 0x54;
export const SPMCSR = 0x57;
export const SPL = 0x5d;
export const SPH = 0x5e;
export const SREG = 0x5f;

/** The bits of SREG. */
export const Flag = { C: 0x01, Z: 0x02, N: 0x04, V: 0x08, S: 0x10, H: 0x20, T: 0x40, I: 0x80 } as const;

/** The bits of MCUSR: PORF, EXTRF and WDRF. */
export const ResetCause = { powerOn: 0x01, external: 0x02, watchdog: 0x08 } as const;
