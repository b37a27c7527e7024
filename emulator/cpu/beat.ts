import type { InterruptFlag } from './interrupts.ts';

/**
 * An interrupt that comes at a steady period, as a timer's does. Its alarm only raises its flag, and entering it only
 * lowers the flag and sets the alarm again. So an engine may do both by itself, and tell the peripheral afterwards.
 */
export interface Beat {
  /** Undefined unless all that is true just now, and the flag is clear. */
  readonly steadyFlag: InterruptFlag | undefined;
  readonly periodCycles: number;
  /** The board time of the next beat, and of the first other thing that the same alarm has to do. */
  readonly dueTime: number;
  readonly steadyUntilTime: number;
  /** So many have been raised and entered, and perhaps one more raised. */
  pass(beats: number, isRaised: boolean): void;
}
