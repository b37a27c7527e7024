import type { Core } from './core.ts';
import { step } from './errata.ts';

/** What executes instructions. Everything else (state, events, interrupts) is the same for every engine. */
export interface Engine {
  /**
   * Runs one instruction, or more for as long as there would be nothing to do between them: no event due,
   * no interrupt to take, no pause, and `untilCycle` not reached.
   */
  advance(cpu: Core, untilCycle: number): void;
  /** The flash has been rewritten at this byte address, for a page. */
  flashChanged(address: number): void;
}

/** The reference: avr8js's interpreter, corrected. */
export const interpreter: Engine = { advance: step, flashChanged() {} };
