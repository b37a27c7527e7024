import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compileSketch } from '../../firmware/tools/toolchain.ts';
import { run, scratchFolder } from '../support/cli.ts';
import { hexPath, ROOT, sketchFolder } from '../support/fixtures.ts';

const BUILD = ['--import', 'tsx', 'firmware/tools/build.ts', '--check'];

test('the committed hex is what its source builds to, with no warnings and within budget', async () => {
  expect(await run(process.execPath, BUILD, '', { cwd: ROOT })).toMatchObject({ code: 0, stderr: '' });
});

test('with no toolchain, the build says how to get one', async () => {
  const result = await run(process.execPath, BUILD, '', { cwd: ROOT, env: { PATH: scratchFolder() } });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('apt install gcc-avr') });
});

test('the firmware links no heap and no String', () => {
  const { elf } = compileSketch(`${ROOT}/firmware/masterbrain`);
  expect(Buffer.from(elf).toString('latin1')).not.toMatch(/\0(malloc|_ZN6String\w+)\0/);
});

test.each(readdirSync(sketchFolder('')))('the fixture %s is what its source builds to', (name) => {
  expect(compileSketch(sketchFolder(name)).hex).toBe(readFileSync(hexPath(name), 'utf8'));
});

test("the codebreaker's tables are what the solver generates", async () => {
  const generate = ['--import', 'tsx', 'firmware/strategy/generate.ts', '--check'];
  expect(await run(process.execPath, generate, '', { cwd: ROOT })).toMatchObject({ code: 0, stderr: '' });
});
