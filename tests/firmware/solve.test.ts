import { expect, test } from 'vitest';
import { powerOn } from '../support/game.ts';
import { codesOf } from '../support/oracle.ts';
import { guessesToBreak } from '../verify/breaker.ts';

test('beginner is broken in 905 guesses over all its codes, and 4 at worst', () => {
  const guesses = codesOf('beginner').map((code) => guessesToBreak('beginner', code));
  expect([guesses.reduce((sum, n) => sum + n), Math.max(...guesses)]).toEqual([905, 4]);
});

test.each([
  ['classic', '4 pegs of 012345', '0012'],
  ['beginner', '4 pegs of RGBY', 'RRGB'],
  ['intermediate', '5 pegs of RGBY', 'RRGGB'],
  ['advanced', '6 pegs of RGBY', 'RRGGBY'],
])('%s opens with the best guess', async (level, rules, opener) => {
  expect(await (await powerOn()).ask(`solve ${level}`)).toEqual([
    `Solving ${level}: ${rules}`,
    `Guess 1: is it ${opener}?`,
  ]);
});

test.each([
  ['31', 'contradiction: no code at all scores 31'],
  ['23', 'contradiction: no code at all scores 23'],
  ['00', 'contradiction: no code fits 00'],
  ['1', 'bad-answer'],
  ['yes', 'bad-answer'],
  ['0129', 'bad-symbol'],
  ['hint', 'not-now'],
  ['giveup', 'not-now'],
  ['solve custom 4 6 10', 'bad-level'],
])('after 00, %j is refused and the same guess is asked again', async (line, error) => {
  const board = await powerOn();
  await board.ask('solve');
  const [prompt] = await board.ask('0 0');
  expect(await board.ask(line)).toEqual([expect.stringMatching(`^Error ${error}`), prompt]);
});

test('undo goes back to the first guess and no further, and new leaves', async () => {
  const board = await powerOn();
  for (const line of ['solve beginner', '11', '11', 'undo']) await board.ask(line);
  expect(await board.ask('undo')).toEqual(['Guess 1: is it RRGB?']);
  expect((await board.ask('undo'))[0]).toMatch(/^Error not-now/);
  expect(await board.ask('new')).toEqual(['Game beginner: 4 pegs of RGBY, 8 rounds', 'Round 1?']);
});
