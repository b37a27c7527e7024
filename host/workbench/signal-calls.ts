/** How the page asks its worker for traces of pins. */
export type SignalCalls = Record<never, never>;
