import { join } from 'node:path';
import { hexPath, ROOT } from '../support/fixtures.ts';
import { BIN, peakMegabytes, percentOfCore, report, startUntil } from './measure.ts';

/** An LED, a potentiometer, a button and a display. */
const WITH_PARTS = ['--diagram-file', join(import.meta.dirname, 'desk.diagram.json')];

/** Each sketch's first output, and its arguments. */
const RESTING_SKETCHES = {
  asleep: ['seconds awake', hexPath('napping'), ...WITH_PARTS],
  'in delay()': ['\r\n', hexPath('minutes'), ...WITH_PARTS],
  'polling Serial': ['ready', hexPath('echo'), ...WITH_PARTS],
  'polling a button': ['ready', join(ROOT, 'docs/wokwi-example')],
};

/** The sketch prints the minute, every minute of board time. */
async function memoryOverAnHour(name: string, flags: string[]) {
  const args = [BIN, 'test', hexPath('minutes'), '--timeout', '0', ...flags];
  const { child } = await startUntil('minute 10\r', process.execPath, args);
  const early = peakMegabytes(child.pid);
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => /minute ([6-9]\d|\d{3})/.test(chunk) && resolve(true));
    child.on('exit', (code) => reject(new Error(`The hour's run ended early, with exit code ${code}`)));
  });
  const late = peakMegabytes(child.pid);
  child.kill();
  report(`Memory after an hour of board time, ${name}`, late, 'MB', { under: 200 });
  report('  growth since the tenth minute', late - early, 'MB', { under: 10 });
}

export async function footprint() {
  await memoryOverAnHour('bare', []);
  await memoryOverAnHour('with parts', WITH_PARTS);
  for (const [name, [firstOutput, ...args]] of Object.entries(RESTING_SKETCHES)) {
    const { child } = await startUntil(firstOutput, process.execPath, [BIN, 'monitor', ...args]);
    // V8 is still optimising in the first ten seconds.
    const early = await percentOfCore([child.pid], 10);
    report(`CPU in real time with parts, ${name}`, await percentOfCore([child.pid], 10), '%', { under: 5 });
    report('  in the ten seconds before', early, '%');
    child.kill();
  }
}
