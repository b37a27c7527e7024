import type { PinPlace } from './drawing.ts';

/** A diagram may use any of these for a part that has one of them. */
const SYNONYMS = [
  ['VCC', 'VDD', 'V+'],
  ['GND', 'VSS'],
];

const stemOf = (name: string): string => name.toUpperCase().replace(/\.[1-9]$/, '');

/** Finds a drawing's pin by a diagram's name for it. As on the board, letter case and a suffix such as `.2` may differ. */
export function pinFinder(pins: PinPlace[]): (name: string) => PinPlace | undefined {
  const firstBy = (keyOf: (name: string) => string) =>
    new Map(pins.toReversed().map((pin) => [keyOf(pin.name), pin]));
  const exact = firstBy((name) => name);
  const anyCase = firstBy((name) => name.toUpperCase());
  const anySuffix = firstBy(stemOf);
  const findStem = (stem: string) => anyCase.get(stem) ?? anyCase.get(`${stem}.1`) ?? anySuffix.get(stem);
  return (name) => {
    const stem = stemOf(name);
    const synonyms = SYNONYMS.find((group) => group.includes(stem)) ?? [];
    return (
      exact.get(name) ?? anyCase.get(name.toUpperCase()) ?? [stem, ...synonyms].map(findStem).find(Boolean)
    );
  };
}
