/** Apart from uno.ts, whose importers bundle much of the emulator. */

/** The game's line rate, and the Serial Monitor's default. */
export const DEFAULT_BAUD = 9600;
