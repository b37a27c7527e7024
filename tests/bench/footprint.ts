import { setTimeout as sleep } from 'node:timers/promises';
import { hexPath } from '../support/fixtures.ts';
import { BIN, median, peakMegabytes, percentOfCore, report, startUntil, timeProcess } from './measure.ts';

export async function footprint() {
  const times = { interpreter: [], fast: [] };
  for (let run = 0; run < 21; run++) {
    for (const [engine, seconds] of Object.entries(times)) {
      const args = [BIN, 'test', hexPath('echo'), '--expect-text', 'ready', '--engine', engine];
      seconds.push(await timeProcess('ready', process.execPath, args));
    }
  }
  report('A short test, on the interpreter', median(times.interpreter), 's');
  // The tenth allows for the noise between two sets of runs.
  report('A short test, on the fast engine', median(times.fast), 's', {
    under: 1.1 * median(times.interpreter),
  });

  // The sketch prints the minute, every minute of board time.
  const hour = await startUntil('minute 10\r', process.execPath, [
    BIN,
    'test',
    hexPath('minutes'),
    '--timeout',
    '0',
  ]);
  const early = peakMegabytes(hour.child.pid);
  await new Promise((resolve) =>
    hour.child.stdout.on('data', (chunk) => /minute (6\d|[7-9]\d)/.test(chunk) && resolve(true)),
  );
  const late = peakMegabytes(hour.child.pid);
  hour.child.kill();
  report('Memory after an hour of board time', late, 'MB', { under: 200 });
  report('  growth since the tenth minute', late - early, 'MB', { under: 10 });

  const { child } = await startUntil('ready', process.execPath, [BIN, 'monitor', hexPath('echo')]);
  await sleep(3000);
  report('CPU in real time, polling Serial.available()', await percentOfCore([child.pid], 10), '%', {
    under: 5,
  });
  child.kill();
}
