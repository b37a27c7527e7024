/** How the page has its worker record and run scenarios. */
export type TestCalls = Record<never, never>;
