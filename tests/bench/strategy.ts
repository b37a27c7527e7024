import { ROOT } from '../support/fixtures.ts';
import { report, timeProcess } from './measure.ts';

export async function strategy() {
  const generate = ['--import', 'tsx', `${ROOT}/firmware/strategy/generate.ts`, '--check'];
  report(
    "Generating the codebreaker's tables",
    await timeProcess('advanced:', process.execPath, generate),
    's',
    { under: 120 },
  );
}
