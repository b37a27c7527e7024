import { BIN, medianOf, peakMegabytes, percentOfCore, report, startUntil } from './measure.ts';

export async function play() {
  const launch = () => startUntil('Round 1?', process.execPath, [BIN]);
  const firstPrompt = await medianOf(7, async () => {
    const { child, seconds } = await launch();
    child.kill();
    return seconds;
  });
  report('Launch to first prompt', firstPrompt, 's', { under: 0.7 });
  const { child } = await launch();
  report('CPU while waiting for a guess', await percentOfCore([child.pid]), '%', { under: 2 });
  report('Memory while waiting for a guess', peakMegabytes(child.pid), 'MB', { under: 150 });
  child.kill();
}
