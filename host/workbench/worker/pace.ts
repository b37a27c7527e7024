/** Time lost past this, to a busy or suspended computer, is given up instead of raced through. */
const LONGEST_DEBT_MS = 250;
const MEASURE_OVER_MS = 1000;
/** Nobody notices less. */
const BEHIND_BELOW = 0.95;

/** What time it should be on the board, and whether the board keeps up. */
export class Pace {
  speed = 1;
  dueMs = 0;
  /** Only while it is well under `speed`. */
  reachedSpeed: number | undefined;

  private wallMs = 0;
  private measuredFrom = { wallMs: 0, boardMs: 0 };

  start(boardMs: number): void {
    this.wallMs = performance.now();
    this.dueMs = boardMs;
    this.reachedSpeed = undefined;
    this.measuredFrom = { wallMs: this.wallMs, boardMs };
  }

  update(boardMs: number): void {
    const { speed, measuredFrom } = this;
    const wallMs = performance.now();
    const owedMs = this.dueMs + (wallMs - this.wallMs) * speed;
    this.dueMs = Math.min(owedMs, boardMs + LONGEST_DEBT_MS * speed);
    this.wallMs = wallMs;
    if (wallMs - measuredFrom.wallMs < MEASURE_OVER_MS) return;
    // By what is due, so that only time that was given up counts as lost.
    const reached = (this.dueMs - measuredFrom.boardMs) / (wallMs - measuredFrom.wallMs);
    this.reachedSpeed = reached < BEHIND_BELOW * speed ? reached : undefined;
    this.measuredFrom = { wallMs, boardMs: this.dueMs };
  }
}
