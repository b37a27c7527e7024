import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { writeTree } from '../support/file-tree.ts';
import { ROOT } from '../support/fixtures.ts';

/** A bundle is kept only if its sources are older than a step of the file system's clock. */
const SETTLE_MS = 25;

/** The real loader, round a command that has only this body. */
async function packageWith(body: string) {
  const root = writeTree({
    'package.json': '{ "type": "module" }',
    'host/cli/word.ts': "export const word = 'one';",
    'host/cli/main.ts': `import { word } from './word.ts';\nexport async function main() { ${body} }`,
  });
  cpSync(join(ROOT, 'host/bin'), join(root, 'host/bin'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  await sleep(SETTLE_MS);
  const start = () =>
    spawnSync(process.execPath, [join(root, 'host/bin/masterbrain.js')], { encoding: 'utf8' });
  return { root, start, bundle: join(root, '.cache/host-cli-main.ts.cjs') };
}

test('the bundle is kept until it is damaged or a source changes', async () => {
  const { root, start, bundle } = await packageWith("console.log(word, /^é$/.test('é'));");
  expect(start().stdout).toBe('one true\n');
  const { ino } = statSync(bundle);
  expect(start().stdout).toBe('one true\n');
  expect(statSync(bundle).ino).toBe(ino);

  for (const path of [bundle, `${bundle}.v8`]) {
    const text = readFileSync(path, 'latin1');
    expect(text).toContain('one');
    writeFileSync(path, text.replaceAll('one', 'bad'), 'latin1');
  }
  expect(start().stdout).toBe('one true\n');
  expect(readFileSync(bundle, 'latin1')).toContain('"one"');

  writeFileSync(join(root, 'host/cli/word.ts'), "export const word = 'two';");
  await sleep(SETTLE_MS);
  expect(start().stdout).toBe('two true\n');
  expect(readdirSync(join(root, '.cache'))).toHaveLength(2);
});

test('with nowhere to keep a cache it runs, and a command that never finishes is no success', async () => {
  const { root, start } = await packageWith('console.log(word); await new Promise(() => {});');
  writeFileSync(join(root, '.cache'), '');
  expect(start()).toMatchObject({ status: 13, stdout: 'one\n' });
});

test('a stack trace names the line in the bundle', async () => {
  const { start, bundle } = await packageWith('throw new Error(word);');
  for (const { status, stderr } of [start(), start()]) {
    const line = Number(stderr.match(/at main \(.*\.cjs:(\d+):/)?.[1]);
    expect(status).toBe(1);
    expect(readFileSync(bundle, 'utf8').split('\n')[line - 1]).toContain('throw new Error');
  }
});
