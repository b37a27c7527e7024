import { roundUp } from './view.ts';
import { moment, timeUnitFor } from './wording.ts';

const CLOSE_STEP_MS = 0.1;

export interface Axis {
  /** What the marks count from, unless that is power-on. */
  origin: string | undefined;
  marks: { timeMs: number; label: string }[];
}

/** Marks at round times. Close in, a time since power-on would have too many digits, so they count from an origin. */
export function axisOf(fromMs: number, spanMs: number, mostMarks: number): Axis {
  const stepMs = roundUp(spanMs / mostMarks);
  const isClose = stepMs < CLOSE_STEP_MS;
  const unit = timeUnitFor(isClose ? stepMs : Math.max(spanMs, fromMs));
  const originStepMs = 1000 * unit.size;
  const originMs = isClose ? Math.floor(fromMs / originStepMs) * originStepMs : 0;
  const marks = [];
  for (let step = Math.ceil(fromMs / stepMs); step * stepMs <= fromMs + spanMs; step++) {
    const timeMs = step * stepMs;
    const label = moment(Math.abs(timeMs - originMs), stepMs, unit);
    marks.push({ timeMs, label: originMs > 0 ? `+${label}` : label });
  }
  return { origin: originMs > 0 ? moment(originMs, originStepMs) : undefined, marks };
}
