import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { masterbrain, startMasterbrain } from '../support/cli.ts';
import { hexPath } from '../support/fixtures.ts';
import { CLASSIC } from '../support/game.ts';

test("through pipes it prints the board's lines and nothing else", async () => {
  const game = ['Round 1: 0011 -> 11', 'Round 2?', 'Round 2: 0123 -> 40', 'Won in 2: the code was 0123'];
  expect(await masterbrain([], 'new classic 0123\n0011\n0123\n')).toEqual({
    code: 0,
    stdout: [CLASSIC, 'Round 1?', CLASSIC, 'Round 1?', ...game, CLASSIC, 'Round 1?', ''].join('\n'),
    stderr: '',
  });
});

test('a program can hold a conversation with it', async () => {
  const game = startMasterbrain(['play']);
  await game.waitFor('stdout', 'Round 1?\n');
  game.child.stdin.write('new classic 5432\n2345\n');
  await game.waitFor('stdout', 'Round 1: 2345 -> 04\nRound 2?\n');
  game.child.stdin.end('5432');
  expect(await game.finished).toMatchObject({ code: 0, stdout: expect.stringContaining('Won in 2') });
});

test('input of any length is played in full', async () => {
  const { stdout } = await masterbrain(
    [],
    `${'1'.repeat(20_000_000)}\n${'new classic 0000\n0000\n'.repeat(300)}`,
  );
  expect(stdout.match(/^Error.*/gm)).toEqual(['Error too-long: a line holds at most 64 characters']);
  expect(stdout.match(/^Won in 1/gm)).toHaveLength(300);
});

test('a seed replays a run, and no seed gives a new one', async () => {
  const play = async (...args) => (await masterbrain(args, 'giveup\n'.repeat(4))).stdout;
  const runs = await Promise.all([play('--seed', '7'), play('--seed', '7'), play(), play()]);
  expect(runs[0]).toBe(runs[1]);
  expect(new Set(runs).size).toBe(3);
});

test('--help and --version', async () => {
  expect(await masterbrain(['--version'])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
  expect(await masterbrain(['--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('play') });
});

test.each([
  [['--seed', 'x'], 2, 'whole number'],
  [['--colour'], 2, "unknown option '--colour'"],
  [['--firmware', 'missing.hex'], 2, 'Cannot read missing.hex: there is no such file'],
  [['--firmware', hexPath('napping')], 1, 'is running another sketch'],
])('%j exits %i', async (args, code, message) => {
  const result = await masterbrain(args);
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});
