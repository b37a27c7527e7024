import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SHIPPED_HEX } from '../../host/paths.js';
import { boot } from '../../host/testing/index.js';
import { hexPath } from '../support/fixtures.ts';
import { BIN, medianOf, peakMegabytes, report, startUntil } from './measure.ts';

export async function testing() {
  const bootMs = await medianOf(101, async () => {
    const startMs = performance.now();
    await boot(SHIPPED_HEX);
    return performance.now() - startMs;
  });
  report('A fresh board, in process', bootMs, 'ms', { under: 5 });

  // A wait that never matches is the worst case: all the output stays unread, and is searched.
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  for (const command of ['wait-serial', 'wait-regex']) {
    const scenario = join(folder, 'never.yaml');
    writeFileSync(scenario, `steps:\n- ${command}: never`);
    const print = async (megabytes: number) => {
      const args = [BIN, 'test', hexPath('flood'), '--timeout', '0', '--scenario', scenario];
      const { child, seconds } = await startUntil(`\n${megabytes} MB`, process.execPath, args);
      const memory = peakMegabytes(child.pid);
      child.kill();
      return { seconds, memory };
    };
    const [small, large] = [await print(2), await print(10)];
    report(`Printing 10 MB under ${command}`, large.seconds, 's');
    report('  time a byte, against printing 2 MB', large.seconds / 5 / small.seconds, 'x', { under: 1.2 });
    report('  memory', large.memory, 'MB', { under: 200 });
  }
  rmSync(folder, { recursive: true });
}
