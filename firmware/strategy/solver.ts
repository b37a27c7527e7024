import type { CodeSpace } from './space.ts';

/** A way to break every code of a set: its first guess, and the guesses that it takes in total. */
export interface Plan {
  guess: number;
  total: number;
}

interface Option {
  guess: number;
  /** No plan that starts with this guess can total less. */
  bound: number;
  /** The information still missing after the guess, summed over the codes. */
  disorder: number;
}

/**
 * Branch and bound for the fewest guesses in total, within a limit on the worst case. At each
 * position it tries only the `breadth` most informative guesses.
 */
export class Solver {
  /** For each position met: its best plan, or a total that no plan is under. */
  private readonly known = new Map<string, Plan | number>();
  private readonly sizes: Int32Array;
  private readonly disorderOf: Float64Array;
  private readonly boundOf: Int32Array;

  constructor(
    private readonly space: CodeSpace,
    private readonly breadth: number,
  ) {
    this.sizes = new Int32Array(space.replyCount);
    this.disorderOf = Float64Array.from({ length: space.size + 1 }, (_, n) => (n > 0 ? n * Math.log(n) : 0));
    const branches = new Set(space.replies).size - 1;
    this.boundOf = Int32Array.from({ length: space.size + 1 }, (_, n) => fewestGuesses(n, branches));
  }

  /** The best plan that needs at most `turns` guesses for any code and totals under `limit`, if there is one. */
  solve(codes: number[], turns: number, limit = Number.POSITIVE_INFINITY): Plan | undefined {
    if (this.boundOf[codes.length] >= limit || turns < Math.min(codes.length, 2)) return undefined;
    if (codes.length <= 2) return { guess: codes[0], total: this.boundOf[codes.length] };

    const key = String.fromCharCode(turns, ...codes);
    const known = this.known.get(key) ?? 0;
    if (typeof known !== 'number') return known.total < limit ? known : undefined;
    if (known >= limit) return undefined;

    let best: Plan | undefined;
    for (const { guess, bound } of this.options(codes, turns)) {
      const toBeat = best?.total ?? limit;
      const total = bound < toBeat ? this.totalAfter(guess, codes, turns, toBeat) : undefined;
      if (total !== undefined) best = { guess, total };
    }
    this.known.set(key, best ?? limit);
    return best;
  }

  /** The total of the best plan that starts with `guess`, if it is under `limit`. */
  private totalAfter(guess: number, codes: number[], turns: number, limit: number): number | undefined {
    const parts = [...this.space.split(codes, guess).values()].sort((a, b) => b.length - a.length);
    let total = parts.reduce((sum, part) => sum + this.boundOf[part.length], codes.length);
    for (const part of parts) {
      total -= this.boundOf[part.length];
      const plan = this.solve(part, turns - 1, limit - total);
      if (!plan) return undefined;
      total += plan.total;
    }
    return total;
  }

  private options(codes: number[], turns: number): Option[] {
    // A code that tells all the others apart cannot be bettered.
    for (const guess of codes) {
      const option = this.assess(guess, codes);
      if (option.disorder === 0) return [option];
    }
    // Guesses that split the codes into parts of the same sizes are nearly always mirror images.
    const distinct = new Map<number, Option>();
    for (let guess = 0; guess < this.space.size; guess++) {
      const option = this.assess(guess, codes);
      if (option.disorder === this.disorderOf[codes.length] || (turns === 2 && option.disorder > 0)) continue;
      const shape = this.sizes.reduce((hash, size) => (Math.imul(hash, 1009) + size) | 0, 0);
      if (!distinct.has(shape)) distinct.set(shape, option);
    }
    const ranked = [...distinct.values()].sort((a, b) => a.disorder + a.bound - (b.disorder + b.bound));
    return ranked.slice(0, this.breadth);
  }

  /** Leaves the size of each part in `sizes`. */
  private assess(guess: number, codes: number[]): Option {
    const { sizes, space } = this;
    const row = guess * space.size;
    sizes.fill(0);
    for (const code of codes) sizes[space.replies[row + code]]++;
    let bound = codes.length - sizes[space.winningReply];
    let disorder = 0;
    for (const size of sizes) {
      bound += this.boundOf[size];
      disorder += this.disorderOf[size];
    }
    return { guess, bound, disorder };
  }
}

/** The total for `codes` codes if every guess were a code, and had `branches` replies that all occur. */
function fewestGuesses(codes: number, branches: number): number {
  let total = 0;
  for (let left = codes, found = 1; left > 0; left -= found, found *= branches) total += left;
  return total;
}
