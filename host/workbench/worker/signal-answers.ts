import type { SignalCalls } from '../signal-calls.ts';
import type { Player } from './player.ts';
import { dumpOf } from './signals/dump.ts';
import { edgeBeside, readingAt, runsOf } from './signals/readings.ts';
import { Recorder } from './signals/recorder.ts';
import { refill } from './signals/refill.ts';

/** How long one call may spend on replay, by the wall clock. */
const STILL_REFILL_MS = 20;
const RUNNING_REFILL_MS = 3;
/** More than rounding loses when an edge's time goes to the page in milliseconds and comes back. */
const ROUNDING_TICKS = 0.01;

export function signalAnswers(player: Player): SignalCalls {
  let recorder!: Recorder;
  player.onSession((session) => {
    recorder = new Recorder(session, recorder?.choices, recorder?.tooBusy);
  });
  const ticksAt = (timeMs: number): number =>
    Math.floor(timeMs * player.session.uno.ticksPerMs + ROUNDING_TICKS);

  /** While the board runs, keeping up comes first, and a full log would lose at once what replay had got. */
  function refillView(from: number, to: number): boolean {
    const { session, isStill, isScripted, pace } = player;
    const { tracks } = recorder;
    if (isStill) return refill(session, tracks, { from, to }, STILL_REFILL_MS);
    if (isScripted || pace.reachedSpeed !== undefined) return false;
    const roomy = tracks.filter(({ log }) => !log.isFull);
    return refill(session, roomy, { from, to }, RUNNING_REFILL_MS);
  }

  return {
    listSignals: () => ({
      signals: recorder.channels.map(({ signal }) => signal),
      tickMs: 1 / player.session.uno.ticksPerMs,
    }),
    chooseSignals: (choices) => recorder.choose(choices),
    trace({ fromMs, spanMs, columns, read }) {
      const { ticks: now, ticksPerMs } = player.session.uno;
      const view = { from: fromMs * ticksPerMs, to: (fromMs + spanMs) * ticksPerMs };
      const isFilling = refillView(view.from, view.to);
      const lanes = new Map(
        recorder.tracks.map(({ signal, log }) => [signal.id, runsOf(log, view, columns, now)]),
      );
      const log = read && recorder.logOf(read.id);
      const pulse = log && readingAt(log, ticksAt(read.timeMs), now, ticksPerMs);
      return { lanes, reading: pulse && { ...read, ...pulse }, isFilling, tooBusy: recorder.tooBusy };
    },
    findEdge({ id, timeMs }, direction) {
      const log = recorder.logOf(id);
      const edge = log && edgeBeside(log, ticksAt(timeMs), direction, recorder.past);
      return edge === undefined ? undefined : edge / player.session.uno.ticksPerMs;
    },
    dumpSignals: () => dumpOf(player.session.uno, recorder.tracks, recorder.past),
  };
}
