import { deepStrictEqual } from 'node:assert';
import { allCodes, score } from '../support/oracle.ts';
import { talkToBoard } from '../support/talk.ts';

const CODES = allCodes(4, '012345');

/** How often each reply occurs over all pairs, from an exhaustive search made apart from this project's code. */
const HISTOGRAM = {
  '00': 121590,
  '01': 313440,
  '02': 288120,
  '03': 82080,
  '04': 4770,
  10: 234000,
  11: 293760,
  12: 114480,
  13: 5760,
  20: 136080,
  21: 51840,
  22: 6480,
  30: 25920,
  40: 1296,
};

let board: ReturnType<typeof talkToBoard>;

export const scoring = {
  title: 'Every secret against every guess',
  jobs: CODES,

  run(secret: string) {
    board ??= talkToBoard();
    const histogram = {};
    // The winning guess goes last, because it ends the game.
    const guesses = [...CODES.filter((code) => code !== secret), secret];
    for (let first = 0; first < guesses.length; first += 10) {
      const game = guesses.slice(first, first + 10);
      const heard = board.ask(`new classic ${secret}`, ...game);
      game.forEach((guess, round) => {
        const start = `Round ${round + 1}: ${guess} -> `;
        const at = heard.indexOf(start) + start.length;
        const reply = heard.slice(at, at + 2);
        if (reply !== score(secret, guess)) throw new Error(`Secret ${secret}, guess ${guess}:\n${heard}`);
        histogram[reply] = (histogram[reply] ?? 0) + 1;
      });
    }
    return histogram;
  },

  conclude(histograms) {
    const total = {};
    for (const [reply, times] of histograms.flatMap(Object.entries))
      total[reply] = (total[reply] ?? 0) + times;
    deepStrictEqual(total, HISTOGRAM);
    const pairs = Object.values<number>(total).reduce((sum, times) => sum + times);
    return `${pairs.toLocaleString('en-US')} pairs agree with the independent scorer and the histogram`;
  },
};
