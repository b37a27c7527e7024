/** The board time that a test, or one wait of the library, may take unless it is told otherwise. */
export const DEFAULT_TIMEOUT_MS = 30_000;
