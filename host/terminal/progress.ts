const BAR_WIDTH = 20;

/** A progress bar on stderr. Where that is a log and not a terminal, it prints a line each quarter. */
export class ProgressBar {
  private shownStep = -1;

  constructor(private readonly label: string) {}

  show(fraction: number): void {
    const { stderr } = process;
    const step = Math.floor(fraction * (stderr.isTTY ? 100 : 4));
    if (step === this.shownStep) return;
    this.shownStep = step;
    const bar = '#'.repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
    const line = `${this.label} [${bar}] ${String(Math.floor(fraction * 100)).padStart(3)}%`;
    if (stderr.isTTY)
      stderr.write(`\r${line.slice(1 - (stderr.columns || 80))}${fraction === 1 ? '\n' : ''}`);
    else if (step > 0) stderr.write(`${line}\n`);
  }

  /** Ends an unfinished bar's line, so that an error can follow. */
  abandon(): void {
    if (process.stderr.isTTY && this.shownStep >= 0 && this.shownStep < 100) process.stderr.write('\n');
  }
}
