import { CYCLES_PER_MS, type Uno } from '../../emulator/index.ts';

/** Time lost past this, to a busy or suspended computer, is given up instead of raced through. */
const LONGEST_CATCH_UP_MS = 100;

/** Keeps an emulated board's clock in step with the wall clock. */
export class Pacer {
  private wallMs = performance.now();
  private targetCycle: number;

  constructor(private readonly uno: Uno) {
    this.targetCycle = uno.cycles;
  }

  catchUp(): void {
    const now = performance.now();
    const elapsedMs = Math.min(now - this.wallMs, LONGEST_CATCH_UP_MS);
    this.wallMs = now;
    this.targetCycle =
      Math.min(this.targetCycle, this.uno.cycles + CYCLES_PER_MS) + elapsedMs * CYCLES_PER_MS;
    this.uno.run(Math.floor(this.targetCycle));
  }
}
