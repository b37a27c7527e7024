import { ok } from 'node:assert';
import { firstSecret } from '../support/first-secret.ts';
import { allCodes, chiSquare, tally } from '../support/oracle.ts';

const BOOTS_PER_JOB = 160;
/** Exceeded by chance once in 10,000 times, with 1,295 degrees of freedom. */
const CHI_SQUARE_LIMIT = 1493;

export const secrets = {
  title: 'The first secret after power-up, with quiet pins',
  jobs: Array.from({ length: 100 }, (_, job) => job * BOOTS_PER_JOB),

  run: (firstSeed: number) =>
    Array.from({ length: BOOTS_PER_JOB }, (_, n) => firstSecret({ seed: firstSeed + n })),

  conclude(batches) {
    const counts = tally(batches.flat(), allCodes(4, '012345'));
    const statistic = Math.round(chiSquare(counts));
    ok(!counts.includes(0), 'Some secret never came up');
    ok(statistic < CHI_SQUARE_LIMIT, `Chi-square is ${statistic}`);
    return `${batches.flat().length.toLocaleString('en-US')} boots drew all 1,296 secrets evenly (chi-square ${statistic})`;
  },
};
