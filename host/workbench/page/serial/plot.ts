import { LONGEST_PLOT_LINE, type PlotLine, parsePlotLine, type Reading } from './plot-line.ts';

export const SERIES_LIMIT = 8;
/** In lines of readings. */
export const PLOT_WIDTH = 500;

export interface Series {
  label: string;
  /** Below `SERIES_LIMIT`, and its own for as long as it is plotted. */
  slot: number;
  /** Oldest first, and never none. `line` counts the lines of readings. */
  points: { line: number; value: number }[];
}

/** The latest readings in a board's output. */
export class Plot {
  lines = 0;

  /** By label, or else by column. */
  private readonly byKey = new Map<string | number, Series>();
  private columnLabels: string[] = [];
  private header: (PlotLine & { kind: 'header' }) | undefined;
  private unfinished = '';

  /** `opening` is read only for the names that it gives to columns. */
  constructor(opening = '') {
    this.take(opening);
    this.byKey.clear();
    this.lines = 0;
    this.unfinished = '';
  }

  get series(): Series[] {
    return [...this.byKey.values()];
  }

  take(text: string): void {
    const lines = (this.unfinished + text).split('\n');
    this.unfinished = (lines.pop() ?? '').slice(0, LONGEST_PLOT_LINE + 1);
    for (const line of lines) {
      const parsed = parsePlotLine(line);
      if (parsed?.kind === 'readings') this.add(parsed.readings);
      // Bare words are believed only before the first reading, and not over a header with colons.
      else if (parsed && (parsed.hasColon || (this.lines === 0 && !this.header?.hasColon)))
        this.header = parsed;
    }
  }

  private add(readings: Reading[]): void {
    if (this.header?.labels.length === readings.length) this.columnLabels = this.header.labels;
    this.header = undefined;
    const line = this.lines++;
    for (const [key, { points }] of this.byKey) {
      if (points[0].line <= line - PLOT_WIDTH) points.shift();
      if (points.length === 0) this.byKey.delete(key);
    }
    for (const [column, { label, value }] of readings.entries()) {
      const series = this.seriesFor(label ?? column);
      if (!series || series.points.at(-1)?.line === line) continue;
      series.label = label ?? this.columnLabels[column] ?? `Value ${column + 1}`;
      series.points.push({ line, value });
    }
  }

  private seriesFor(key: string | number): Series | undefined {
    if (!this.byKey.has(key) && this.byKey.size < SERIES_LIMIT) {
      const taken = this.series.map(({ slot }) => slot);
      let slot = 0;
      while (taken.includes(slot)) slot++;
      this.byKey.set(key, { label: '', slot, points: [] });
    }
    return this.byKey.get(key);
  }
}
