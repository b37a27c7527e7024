import { ok } from 'node:assert';
import { gamesPerChip, HABITS } from '../support/wear.ts';

export const wear = {
  title: 'EEPROM wear',
  jobs: Object.keys(HABITS),
  run: (habit: string) => ({ habit, games: gamesPerChip(habit, 3000) }),
  conclude(results) {
    for (const { habit, games } of results) ok(games >= 200_000, `${habit}: ${games} games`);
    return results
      .map(({ habit, games }) => `${habit}: the chip lasts ${games.toLocaleString('en-US')} games`)
      .join('\n');
  },
};
