/** Returns the next number of a repeatable sequence, uniform in [0, 1). */
export type Noise = () => number;

/** A Weyl sequence through a 32-bit finaliser, so that neighbouring seeds are unrelated. */
export function seededNoise(seed: number): Noise {
  let state = scramble(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 2 ** 32;
  };
}

function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
