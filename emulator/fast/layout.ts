/** What translated code and the engine agree on. */

/** Addresses in the WebAssembly memory. It starts with the chip's data space, which avr8js shares. */
export const Cell = {
  /** SREG, a byte for each flag, while translated code runs. */
  flags: 0x900,
  /** How many cycles are left before something must happen between two instructions. */
  cyclesLeft: 0x908,
  /** The instruction that last led out of translated code. */
  lastPc: 0x90c,
  stackFloor: 0x910,
  interruptPending: 0x914,
  /** A byte for each address below SRAM: 1 where it can be read like memory. */
  plainReads: 0xa00,
  flash: 0x1000,
  /** Two bytes for each word of flash: the block of its page that starts there, or 0. */
  blocks: 0x9000,
} as const;

export const MEMORY_PAGES = 2;

/** Flash is translated a page at a time, each into one function. This has nothing to do with SPM's pages. */
export const PAGE_SHIFT = 11;
export const PAGE_WORDS = 1 << PAGE_SHIFT;

/** Added to the address that translated code returns. With neither, it has reached code that is not translated. */
export const Stop = {
  /** The next block might not finish in the cycles left. */
  outOfCycles: 0x10000,
  /** The interpreter must run this instruction. */
  unusual: 0x20000,
} as const;

/** The functions that translated code imports. Each takes three arguments and the cycles left, and returns the latter. */
export const HOOKS = ['readIo', 'writeIo', 'resetWatchdog'] as const;

export type Hook = (typeof HOOKS)[number];
