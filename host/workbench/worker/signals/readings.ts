/** What the page is told of a log. Nothing after `now` counts, though the log may know it. */
import type { Reading, Run, Spot } from '../../signal-calls.ts';
import type { EdgeLog, Pulse, Span } from './edge-log.ts';

/** A line is a column wide, so anything narrower would be all ink. */
const NARROWEST_COLUMNS = 2;

const widthOf = ({ from, to }: Span): number => to - from;

/** Its work goes with the columns, however many edges they hold. */
export function runsOf(log: EdgeLog, view: Span, columns: number, now: number): Run[] {
  const columnTicks = widthOf(view) / columns;
  const startOf = (column: number): number => view.from + column * columnTicks;
  const columnFrom = (ticks: number): number => Math.ceil((ticks - view.from) / columnTicks);
  const lastEnd = Math.min(columns, columnFrom(now));
  const runs: Run[] = [];
  let column = 0;
  const extend = (level: Run['level'], end: number): void => {
    if (end <= column) return;
    if (runs.at(-1)?.level === level) runs.pop();
    runs.push({ level, end });
    column = end;
  };
  while (column < lastEnd) {
    const pulse = log.pulseAt(startOf(column));
    const end = Math.max(column + 1, Math.min(lastEnd, columnFrom(pulse.to)));
    if (pulse.level === 'unknown' || pulse.to >= now) extend(pulse.level, end);
    else if (widthOf(pulse) < NARROWEST_COLUMNS * columnTicks) extend('busy', end);
    else {
      // A pulse that holds the start of no column must still be seen.
      const next = log.pulseAt(pulse.to);
      const isHidden = next.to <= startOf(end) && next.to < now;
      extend(pulse.level, isHidden ? end - 1 : end);
      extend(next.level === 'unknown' ? 'unknown' : 'busy', end);
    }
  }
  return runs;
}

export function readingAt(
  log: EdgeLog,
  ticks: number,
  now: number,
  ticksPerMs: number,
): Omit<Reading, keyof Spot> | undefined {
  if (ticks >= now) return undefined;
  const isKnown = (at: number): boolean => at < now && log.pulseAt(at).level !== 'unknown';
  const isWhole = ({ from, to }: Pulse): boolean => isKnown(from - 1) && isKnown(from) && isKnown(to);
  const pulse = log.pulseAt(ticks);
  const neighbours = [log.pulseAt(pulse.to), log.pulseAt(pulse.from - 1)];
  // A cycle runs from rise to rise, if that one is whole.
  if (pulse.level === 'low') neighbours.reverse();
  const other = isWhole(pulse) ? neighbours.find(isWhole) : undefined;
  const periodTicks = other ? widthOf(pulse) + widthOf(other) : 0;
  const from = Math.max(0, pulse.from);
  return {
    level: pulse.level,
    fromMs: from / ticksPerMs,
    widthMs: (Math.min(pulse.to, now) - from) / ticksPerMs,
    isWhole: isWhole(pulse),
    cycle: other && {
      periodMs: periodTicks / ticksPerMs,
      duty: widthOf(pulse.level === 'high' ? pulse : other) / periodTicks,
    },
  };
}

/** Where the level changes on that side of `ticks`, or where the log knows no more. */
export function boundaryBeside(
  log: EdgeLog,
  ticks: number,
  direction: 1 | -1,
): { at: number; isEdge: boolean } {
  const pulse = log.pulseAt(direction > 0 ? ticks : ticks - 1);
  if (pulse.level === 'unknown') return { at: ticks, isEdge: false };
  const at = direction > 0 ? pulse.to : pulse.from;
  return { at, isEdge: log.pulseAt(direction > 0 ? at : at - 1).level !== 'unknown' };
}
