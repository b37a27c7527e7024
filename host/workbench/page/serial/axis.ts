const MOST_STEPS = 5;
/** Beyond these, a step would be lost in rounding, or the range would overflow. */
const LEAST_SPREAD = 1e-9;
const LARGEST = 1e300;

/** Round numbers at even steps, from at or below `low` to at or above `high`. */
export function axisTicks(low: number, high: number): number[] {
  let [from, to] = [low, high].map((value) => Math.max(-LARGEST, Math.min(LARGEST, value)));
  const size = Math.max(Math.abs(from), Math.abs(to));
  if (to - from <= Math.max(size * LEAST_SPREAD, 1 / LARGEST)) {
    const margin = Math.max(1, size / 1000);
    [from, to] = [from - margin, to + margin];
  }
  const leastStep = (to - from) / MOST_STEPS;
  const power = 10 ** Math.floor(Math.log10(leastStep));
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= leastStep) ?? 10);
  const [first, last] = [Math.floor(from / step), Math.ceil(to / step)];
  return Array.from({ length: last - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}
