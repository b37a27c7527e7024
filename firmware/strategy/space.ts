/** Every code of a level, numbered in ascending order, and the reply for every pair. */
export class CodeSpace {
  readonly size: number;
  /** Replies are numbered `exact * (pegs + 1) + misplaced`, below this. */
  readonly replyCount: number;
  readonly winningReply: number;
  /** The reply to `guess` when the code is `secret`, at `guess * size + secret`. */
  readonly replies: Uint8Array;

  constructor(
    readonly pegs: number,
    readonly symbols: number,
  ) {
    this.size = symbols ** pegs;
    this.replyCount = (pegs + 1) ** 2;
    this.winningReply = pegs * (pegs + 1);
    this.replies = new Uint8Array(this.size ** 2);
    const codes = Array.from({ length: this.size }, (_, code) => this.pegsOf(code));
    const tallies = codes.map((code) =>
      Array.from({ length: symbols }, (_, s) => code.filter((peg) => peg === s).length),
    );
    for (let a = 0; a < this.size; a++) {
      for (let b = 0; b < this.size; b++) {
        let exact = 0;
        let shared = 0;
        for (let i = 0; i < pegs; i++) if (codes[a][i] === codes[b][i]) exact++;
        for (let s = 0; s < symbols; s++) shared += Math.min(tallies[a][s], tallies[b][s]);
        this.replies[a * this.size + b] = exact * (pegs + 1) + shared - exact;
      }
    }
  }

  pegsOf(code: number): number[] {
    return [...code.toString(this.symbols).padStart(this.pegs, '0')].map(Number);
  }

  /** The codes that remain after each reply to `guess`, leaving out the win. */
  split(codes: number[], guess: number): Map<number, number[]> {
    const parts = new Map<number, number[]>();
    for (const code of codes) {
      const reply = this.replies[guess * this.size + code];
      if (reply === this.winningReply) continue;
      const part = parts.get(reply);
      if (part) part.push(code);
      else parts.set(reply, [code]);
    }
    return parts;
  }
}
