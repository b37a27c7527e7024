import fc from 'fast-check';
import { expect, test } from 'vitest';
import { powerOn, startGame } from '../support/game.ts';
import { LEVELS, score } from '../support/oracle.ts';

test.each(Object.entries(LEVELS))(
  '%s has its pegs, symbols and rounds',
  async (level, { pegs, symbols, rounds }) => {
    const board = await powerOn();
    const heading = `Game ${level}: ${pegs} pegs of ${symbols}, ${rounds} rounds`;
    const [secret, guess] = [symbols[0].repeat(pegs), symbols[1].repeat(pegs)];
    expect(await board.ask(`new ${level} ${secret}`)).toEqual([heading, 'Round 1?']);
    for (let round = 1; round < rounds; round++) await board.ask(guess);
    expect(await board.ask(guess)).toEqual([
      `Round ${rounds}: ${guess} -> 00`,
      `Lost: the code was ${secret}`,
      heading,
      'Round 1?',
    ]);
  },
);

test.each([
  ['RRRG', 'RGGB', 'RGGB -> 11'],
  ['RRGG', 'GGRR', 'GGRR -> 04'],
  ['red, red, green, green', 'Yellow-BLUE g red', 'YBGR -> 11'],
  ['rgby', 'redgreenblueblue', 'RGBB -> 30'],
])('%s against %s', async (secret, guess, result) => {
  expect((await (await startGame('beginner', secret)).ask(guess))[0]).toBe(`Round 1: ${result}`);
});

test('any custom rules score as the oracle does', async () => {
  const game = fc
    .tuple(fc.integer({ min: 2, max: 8 }), fc.integer({ min: 2, max: 10 }))
    .chain(([pegs, symbols]) => {
      const code = fc.stringMatching(new RegExp(`^[0-${symbols - 1}]{${pegs}}$`));
      return fc.tuple(fc.constant(`${pegs} ${symbols} 20`), code, code);
    });
  const board = await powerOn();
  await fc.assert(
    fc.asyncProperty(game, async ([rules, secret, guess]) => {
      await board.ask(`new custom ${rules} ${secret}`);
      expect((await board.ask(guess))[0]).toBe(`Round 1: ${guess} -> ${score(secret, guess)}`);
    }),
    { seed: 5, numRuns: 200 },
  );
});

test('a random unique code repeats no digit', async () => {
  const board = await startGame('custom', '8 8 1 unique');
  for (let game = 0; game < 20; game++)
    expect([...(await board.ask('giveup'))[0].slice(-8)].sort().join('')).toBe('01234567');
});

test.each([
  ...['', '1 6 10', '9 6 10', '4 1 10', '4 11 10', '4 6 0', '4 6 21', '4 6', '260 6 10', '5 4 10 unique'].map(
    (rules) => [`new custom ${rules}`, 'bad-rules'],
  ),
  ['new custom 4 10 12 unique 0120', 'repeated-symbol'],
  ...['#', '#4294967296', '#99999999999', '#-5', '#1x', '#1 2'].map((number) => [
    `new classic ${number}`,
    'bad-number',
  ]),
  ['new beginner RGB0', 'bad-symbol'],
])('%j is refused as %s, and the game goes on', async (line, word) => {
  const board = await startGame('classic', '0123');
  await board.ask('0011');
  expect(await board.ask(line)).toEqual([expect.stringMatching(`^Error ${word}: `), 'Round 2?']);
});

/** The recipe in docs/protocol.md. */
function numberedCode(number: number, pegs: number, symbols: string, unique: boolean) {
  const scramble = (x) => {
    const y = ((x ^ (x >> 16n)) * 0x85ebca6bn) % 2n ** 32n;
    const z = ((y ^ (y >> 13n)) * 0xc2b2ae35n) % 2n ** 32n;
    return z ^ (z >> 16n);
  };
  let code = '';
  for (let i = 1n; code.length < pegs; i++) {
    const symbol = symbols[Number(scramble((scramble(BigInt(number)) + i * 0x9e3779b9n) % 2n ** 32n) >> 28n)];
    if (symbol && !(unique && code.includes(symbol))) code += symbol;
  }
  return code;
}

// People share these numbers. The codes must never change.
test.each([
  ['classic', 0, '3144'],
  ['classic', 1, '5115'],
  ['classic', 4294967295, '4031'],
  ['beginner', 2026, 'GBRY'],
  ['intermediate', 42, 'GBBGB'],
  ['advanced', 123456789, 'BYRRBG'],
  ['custom 4 10 12 unique', 7, '1698'],
])('%s #%i is %s', async (level, number, code) => {
  const { pegs, symbols } = LEVELS[level] ?? { pegs: 4, symbols: '0123456789' };
  expect(numberedCode(number, pegs, symbols, level.endsWith('unique'))).toBe(code);
  const board = await powerOn({ seed: number });
  await board.ask(`new ${level} #${number}`);
  expect((await board.ask('giveup'))[0]).toBe(`Lost: the code was ${code}`);
});
