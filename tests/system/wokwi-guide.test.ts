import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { masterbrain, scratchFolder } from '../support/cli.ts';
import { ROOT } from '../support/fixtures.ts';

const GUIDE = readFileSync(join(ROOT, 'docs/wokwi.md'), 'utf8');
const EXAMPLE = join(ROOT, 'docs/wokwi-example');

test('each command in the Wokwi guide passes on its example', async () => {
  const cwd = scratchFolder();
  cpSync(EXAMPLE, join(cwd, 'doorbell'), { recursive: true });
  const commands = [...GUIDE.matchAll(/npx --no -- masterbrain (.*)/g)].map(([, command]) => command);
  expect(commands).toHaveLength(4);
  for (const command of commands) {
    // A server would never end.
    const [flags, success] = command.startsWith('web') ? [['--out', 'site'], 'Wrote the site'] : [[], 'PASS'];
    const { code, stderr } = await masterbrain([...command.split(' '), ...flags], '', { cwd });
    expect([code, stderr]).toEqual([0, expect.stringContaining(success)]);
  }
});

test('the Wokwi guide shows its example as it is', () => {
  for (const file of ['sketch.ino', 'rings.yaml'])
    expect(GUIDE).toContain(readFileSync(join(EXAMPLE, file), 'utf8'));
});
