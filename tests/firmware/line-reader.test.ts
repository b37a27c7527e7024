import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLASSIC, powerOn, startGame } from '../support/game.ts';
import { score } from '../support/oracle.ts';

const code = fc.stringMatching(/^[0-5]{4}$/);

test.each(['\n', '\r', '\r\n', ''])('a whole game with the line ending %j', async (ending) => {
  const board = await powerOn();
  const ask = (line) => {
    board.send(line + ending);
    return board.linesWithin(1000);
  };
  expect(await ask('new classic 0123')).toEqual([CLASSIC, 'Round 1?']);
  expect(await ask('0011')).toEqual(['Round 1: 0011 -> 11', 'Round 2?']);
  expect(await ask('0123')).toContain('Won in 2: the code was 0123');
});

test('with no line ending, two lines sent while the board is busy stay two lines', async () => {
  const board = await powerOn();
  const lines = [];
  for (const line of ['new classic 0123', 'help', '0011', '0000']) {
    board.send(line);
    await board.linesWithin(250);
  }
  board.send('status');
  lines.push(...(await board.linesWithin(3000)));
  expect(lines.slice(-3)).toEqual(['Round 1: 0011 -> 11', 'Round 2: 0000 -> 10', 'Round 3?']);
});

test.each([
  [['0', '0', '1', '2'], 30],
  [['0', '0', '1', '2'], 2000],
  [['0', '0', '\xc3\xa9', '\b', '\b', '1', '2'], 500],
  [['0', '0', '\x1b[D', '\b', '\b', '\b', '1', '2'], 500],
])('typing %j a key every %i ms is never cut off', async (keys, gapMs) => {
  const board = await powerOn();
  for (const key of keys) {
    board.send(key);
    expect(await board.linesWithin(gapMs)).toEqual([]);
  }
  expect(await board.linesWithin(1000)).toEqual([]);
  expect((await board.ask(''))[0]).toMatch(/^Round 1: 0012 -> /);
});

test('once a line ending has been seen, silence ends no line', async () => {
  const board = await startGame('classic', '0123');
  board.send('00');
  expect(await board.linesWithin(5000)).toEqual([]);
  expect(await board.ask('11')).toEqual(['Round 1: 0011 -> 11', 'Round 2?']);
});

test('a line of 64 characters is read, and a longer one gets one error', async () => {
  const board = await startGame('classic', '0123');
  expect(await board.ask('0011'.padStart(64))).toEqual(['Round 1: 0011 -> 11', 'Round 2?']);
  for (const length of [65, 256, 260, 3000]) {
    board.send(`${'0011'.padStart(length)}\n`);
    expect(await board.linesWithin(4000)).toEqual([
      'Error too-long: a line holds at most 64 characters',
      'Round 2?',
    ]);
  }
});

test('a paste of 250 bytes plays in full, even while the board is busy', async () => {
  const board = await startGame('classic', '0123');
  board.send(`help\n${'9999\n'.repeat(49)}0011\n`);
  const lines = await board.linesWithin(10_000);
  expect(lines.filter((line) => line.startsWith('Error'))).toEqual(
    Array(49).fill('Error bad-symbol: 9 is not one of 012345'),
  );
  expect(lines.slice(-2)).toEqual(['Round 1: 0011 -> 11', 'Round 2?']);
});

test('a line that lost a byte is never scored', async () => {
  // Any splice of two of these lines is either too short, too long, or a guess that was never sent.
  const guesses = ['0000', '1111', '2222', '3333'];
  for (let count = 90; count < 400; count += 37) {
    const board = await startGame('classic', '5555');
    board.send(Array.from({ length: count }, (_, i) => `${guesses[i % 4]}\r\n`).join(''));
    const lines = await board.linesWithin(20_000);
    const scored = lines.flatMap((line) => /^Round \d+: (\d+)/.exec(line)?.[1] ?? []);
    const errors = new Set(lines.flatMap((line) => /^Error (\S+):/.exec(line)?.[1] ?? []));
    expect(new Set(scored)).toEqual(new Set(guesses));
    expect([...errors]).toEqual(['overflow']);
    expect((await board.ask('status k'))[0]).toBe('Status k');
  }
});

test('separators, erased keys and any line ending leave the score alone', async () => {
  const filler = fc.array(fc.constantFrom(' ', '\t', ',', ';', '-', 'x\b', '9\x7f'), { maxLength: 4 });
  const fillers = fc.array(filler, { minLength: 5, maxLength: 5 });
  const board = await powerOn();
  await fc.assert(
    fc.asyncProperty(
      code,
      code,
      fillers,
      fc.constantFrom('\n', '\r', '\r\n'),
      async (secret, guess, gaps, ending) => {
        await board.ask(`NeW CLASSIC ${secret}`);
        board.send(gaps.map((gap, i) => gap.join('') + (guess[i] ?? '')).join('') + ending);
        expect((await board.reply())[0]).toBe(`Round 1: ${guess} -> ${score(secret, guess)}`);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test('no byte sequence hangs the board or gets a wrong score', async () => {
  const anyBytes = fc.uint8Array({ maxLength: 90 }).map((bytes) => String.fromCharCode(...bytes));
  const piece = fc.oneof(
    anyBytes,
    code,
    code.map((guess) => `\n${guess}\r`),
    fc.constantFrom('\n', '\r', '\b', ' '),
  );
  await fc.assert(
    fc.asyncProperty(code, fc.array(piece, { maxLength: 25, size: 'max' }), async (secret, pieces) => {
      const board = await startGame('classic', secret);
      board.send(`${pieces.join('')}\n`);
      const lines = await board.linesWithin(20_000);
      const ending = lines.findIndex((line) => /^(Won|Lost)/.test(line));
      for (const line of ending < 0 ? lines : lines.slice(0, ending)) {
        const [, guess, reply] = /^Round \d+: (\d+) -> (\d+)$/.exec(line) ?? [];
        if (guess) expect(reply).toBe(score(secret, guess));
      }
      for (const line of lines) expect(line).toMatch(/^(Round \d+\?|[ -~]*[ ->@-~])$/);
      expect((await board.ask('status alive'))[0]).toBe('Status alive');
    }),
    { seed: 2, numRuns: 100 },
  );
});
