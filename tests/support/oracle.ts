/** The rules of Mastermind, written apart from the firmware: it counts symbols, this strikes out pegs. */
export function score(secret: string, guess: string): string {
  const missed = [...secret].filter((peg, i) => peg !== guess[i]);
  const exact = secret.length - missed.length;
  let misplaced = 0;
  for (let i = 0; i < guess.length; i++) {
    const found = guess[i] === secret[i] ? -1 : missed.indexOf(guess[i]);
    if (found < 0) continue;
    missed.splice(found, 1);
    misplaced++;
  }
  return `${exact}${misplaced}`;
}

export function allCodes(pegs: number, symbols: string): string[] {
  return pegs === 0
    ? ['']
    : allCodes(pegs - 1, symbols).flatMap((start) => [...symbols].map((s) => start + s));
}

/** Pearson's statistic for counts that should all be equal. */
export function chiSquare(counts: number[]): number {
  const expected = counts.reduce((sum, n) => sum + n) / counts.length;
  return counts.reduce((sum, n) => sum + (n - expected) ** 2 / expected, 0);
}

export function tally(items: string[], kinds: string[]): number[] {
  const counts = new Map(kinds.map((kind) => [kind, 0]));
  for (const item of items) counts.set(item, counts.get(item) + 1);
  return [...counts.values()];
}

export const LEVELS = {
  classic: { pegs: 4, symbols: '012345', rounds: 10 },
  beginner: { pegs: 4, symbols: 'RGBY', rounds: 8 },
  intermediate: { pegs: 5, symbols: 'RGBY', rounds: 10 },
  advanced: { pegs: 6, symbols: 'RGBY', rounds: 12 },
};

export const codesOf = (level: string) => allCodes(LEVELS[level].pegs, LEVELS[level].symbols);
