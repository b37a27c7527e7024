/** Times and measurements, as text. */
import type { Reading } from '../../signal-calls.ts';

export interface Unit {
  name: string;
  size: number;
}

/** In milliseconds. */
const TIME_UNITS: Unit[] = [
  { name: 's', size: 1e3 },
  { name: 'ms', size: 1 },
  { name: 'µs', size: 1e-3 },
  { name: 'ns', size: 1e-6 },
];
const FREQUENCY_UNITS: Unit[] = [
  { name: 'MHz', size: 1e6 },
  { name: 'kHz', size: 1e3 },
  { name: 'Hz', size: 1 },
];
const DIGITS = 5;

const rounded = (value: number): number => Number(value.toPrecision(DIGITS));

const unitFor = (value: number, units: Unit[]): Unit =>
  units.find(({ size }) => rounded(value) >= size) ?? units[units.length - 1];

function measure(value: number, units: Unit[]): string {
  const { name, size } = unitFor(value, units);
  return `${rounded(value / size)} ${name}`;
}

export const timeUnitFor = (ms: number): Unit => unitFor(ms, TIME_UNITS);
export const duration = (ms: number): string => measure(ms, TIME_UNITS);

/** With as many decimals as tell apart two moments that are `resolutionMs` apart. */
export function moment(
  timeMs: number,
  resolutionMs: number,
  unit = timeUnitFor(Math.max(1, timeMs)),
): string {
  const decimals = Math.max(0, Math.ceil(Math.log10(unit.size / resolutionMs) - 1e-9));
  return `${(timeMs / unit.size).toFixed(decimals)} ${unit.name}`;
}

export function describeReading(name: string, reading: Reading, resolutionMs: number): string {
  const { level, timeMs, widthMs, isWhole, cycle } = reading;
  const spot = `${name} at ${moment(timeMs, resolutionMs)}`;
  if (level === 'unknown') return `${spot}: not recorded`;
  const pulse = `${spot}: ${level} for ${isWhole ? '' : 'at least '}${duration(widthMs)}`;
  if (!cycle) return pulse;
  const frequency = measure(1000 / cycle.periodMs, FREQUENCY_UNITS);
  const duty = Number((100 * cycle.duty).toFixed(2));
  return `${pulse}, period ${duration(cycle.periodMs)}, ${frequency}, duty ${duty}%`;
}
