import { shellWord } from '../../../text.ts';
import { SCENARIO_FILE } from '../../test-calls.ts';

/** What runs a downloaded scenario. */
export function testCommand(testArguments: string[], timeoutMs: number | undefined): string {
  const limit = timeoutMs === undefined ? [] : ['--timeout', String(timeoutMs)];
  return ['masterbrain', 'test', ...testArguments, '--scenario', SCENARIO_FILE, ...limit]
    .map(shellWord)
    .join(' ');
}
