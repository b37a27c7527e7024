/** The numbers that a control takes, from a box or from a slider. */
import type { Quantity } from './quantities.ts';

export interface NumberRange {
  min: number;
  max: number;
  whole?: boolean | undefined;
}

/** A slider's own range, and what its positions stand for. */
export interface Scale {
  min: number;
  max: number;
  step: number;
  valueAt(position: number): number;
  positionOf(value: number): number;
}

/** A slider has from this many steps to ten times as many. */
const FEWEST_STEPS = 100;
/** On an even scale up to this or more, a first value in the lowest hundredth could hardly be adjusted. */
const LOGARITHMIC_FROM = 10_000;
const DECADES = 6;
const STOPS_IN_A_DECADE = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];

/** Without what binary fractions leave behind, as in 0.30000000000000004. */
const tidy = (value: number): number => Number(value.toPrecision(12));

/** Undefined if the text is not a number in the range. */
export function readNumber(text: string, { min, max, whole }: NumberRange): number | undefined {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  const fits = Number.isFinite(value) && value >= min && value <= max && (!whole || Number.isInteger(value));
  return fits ? value : undefined;
}

export function ruleOf({ min, max, whole }: NumberRange): string {
  return `a ${whole ? 'whole ' : ''}number from ${min} to ${max}`;
}

/** Undefined where a slider would be of no use. */
export function scaleOf(range: NumberRange & { initial: number }, quantity: Quantity): Scale | undefined {
  const { slider, step } = quantity;
  if (slider === 'none') return undefined;
  const [min, max] = slider ?? [range.min, range.max];
  if (!Number.isFinite(max - min) || max <= min) return undefined;
  if (!range.whole && min >= 0 && max >= LOGARITHMIC_FROM && range.initial <= max / 100)
    return logarithmic(min, max);
  const roundStep = tidy(10 ** Math.floor(Math.log10((max - min) / FEWEST_STEPS)));
  return {
    min,
    max,
    step: step ?? (range.whole ? Math.max(1, roundStep) : roundStep),
    valueAt: (position) => position,
    positionOf: (value) => Math.min(max, Math.max(min, value)),
  };
}

function logarithmic(min: number, max: number): Scale {
  const topPower = Math.floor(Math.log10(max));
  const roundValues = Array.from({ length: DECADES + 1 }, (_, decade) =>
    STOPS_IN_A_DECADE.map((stop) => tidy(stop * 10 ** (topPower - DECADES + decade))),
  ).flat();
  const stops = [min, ...roundValues.filter((value) => value > min && value < max), max];
  return {
    min: 0,
    max: stops.length - 1,
    step: 1,
    valueAt: (position) => stops[position],
    positionOf: (value) => stops.findLastIndex((stop) => stop <= value),
  };
}
