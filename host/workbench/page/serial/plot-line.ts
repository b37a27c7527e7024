/** One line in the format of Arduino's Serial Plotter. */

export interface Reading {
  label: string | undefined;
  /** NaN for what `Serial.print` cannot write as a number. */
  value: number;
}

export type PlotLine =
  | { kind: 'readings'; readings: Reading[] }
  /** Names for the columns of later lines. With no colon, it may just as well be prose. */
  | { kind: 'header'; labels: string[]; hasColon: boolean };

export const LONGEST_PLOT_LINE = 500;
const LONGEST_LABEL = 32;

const NUMBER = /[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf|ovf)/.source;
const LABEL = `[^:,\\t ][^:,\\t]{0,${LONGEST_LABEL - 1}}`;
const READING = new RegExp(`(?:(${LABEL}): *)??(${NUMBER})(?:[ ,\\t]+|$)`, 'giy');

/** So that the time of day, 12:30, is not a reading. */
const isLabel = (text: string): boolean => /\p{L}/u.test(text) && text.length <= LONGEST_LABEL;

/** Undefined for prose. */
export function parsePlotLine(line: string): PlotLine | undefined {
  const text = line.trim();
  if (!text || text.length > LONGEST_PLOT_LINE) return undefined;
  return parseReadings(text) ?? parseHeader(text);
}

function parseReadings(text: string): PlotLine | undefined {
  const readings: Reading[] = [];
  let length = 0;
  for (const [whole, label, number] of text.matchAll(READING)) {
    if (label !== undefined && !isLabel(label)) return undefined;
    const value = Number(number);
    readings.push({ label: label?.trim(), value: Number.isFinite(value) ? value : Number.NaN });
    length += whole.length;
  }
  return length === text.length ? { kind: 'readings', readings } : undefined;
}

function parseHeader(text: string): PlotLine | undefined {
  const hasColon = text.endsWith(':');
  const labels = text
    .split(hasColon || /[,\t]/.test(text) ? /[:,\t]/ : ' ')
    .map((label) => label.trim())
    .filter((label) => label !== '');
  const isProse = !hasColon && (labels.length < 2 || /:|[.!?]$/.test(text));
  return !isProse && labels.every(isLabel) ? { kind: 'header', labels, hasColon } : undefined;
}
