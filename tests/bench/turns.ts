import { endedChildrenCpuSeconds, median } from './measure.ts';
import { CLOCK, RUNS } from './settings.ts';

/**
 * Runs each timer in turn, so that a busy moment on the computer does not fall on one of them, and returns their
 * median seconds. A timer that gives NaN is not tried again.
 */
export async function timeInTurns(timers, { runs = RUNS, clock = CLOCK, onlyOnce = [] } = {}) {
  const times = Object.keys(timers).map((name) => ({ name, seconds: [] }));
  for (let run = 0; run < runs; run++) {
    for (const { name, seconds } of times) {
      if (run > 0 && (onlyOnce.includes(name) || Number.isNaN(seconds[0]))) continue;
      const cpuBefore = endedChildrenCpuSeconds();
      const elapsed = await timers[name]();
      if (run > 0 && Number.isNaN(elapsed)) continue;
      seconds.push(clock === 'cpu' && elapsed > 0 ? endedChildrenCpuSeconds() - cpuBefore : elapsed);
    }
  }
  return Object.fromEntries(times.map(({ name, seconds }) => [name, median(seconds)]));
}
