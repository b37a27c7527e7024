import { utf8 } from '../text.ts';

/** Finds a text in a stream of bytes, looking at each byte once (Knuth, Morris and Pratt). */
export class TextMatcher {
  private readonly wanted: Uint8Array;
  /** For each length of partial match, the next longest that ends at the same place. */
  private readonly fallback = [0, 0];
  private matched = 0;

  constructor(readonly text: string) {
    this.wanted = utf8(text);
    for (let i = 1; i < this.wanted.length; i++)
      this.fallback.push(this.extend(this.fallback[i], this.wanted[i]));
  }

  get found(): boolean {
    return this.matched === this.wanted.length;
  }

  /** Once found, it stays found. */
  feed(byte: number): void {
    if (!this.found) this.matched = this.extend(this.matched, byte);
  }

  private extend(length: number, byte: number): number {
    let kept = length;
    while (kept > 0 && this.wanted[kept] !== byte) kept = this.fallback[kept];
    return this.wanted[kept] === byte ? kept + 1 : 0;
  }
}
