const KEPT_INPUTS = 100;

/** Earlier inputs, as a shell keeps them. */
export class InputHistory {
  private lines: string[] = [];
  /** How far back the box is. At 0 it has what was being typed. */
  private depth = 0;
  private draft = '';

  add(line: string): void {
    if (line && line !== this.lines[0]) this.lines = [line, ...this.lines].slice(0, KEPT_INPUTS);
    this.depth = 0;
  }

  /** What a box that holds `current` should hold after going back, or forward if `steps` is negative. */
  recall(steps: number, current: string): string {
    if (this.depth === 0) this.draft = current;
    this.depth = Math.max(0, Math.min(this.lines.length, this.depth + steps));
    return this.depth === 0 ? this.draft : this.lines[this.depth - 1];
  }
}
