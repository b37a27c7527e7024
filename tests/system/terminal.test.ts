import { expect, test } from 'vitest';
import { inTerminal } from '../support/tmux.ts';

test('a pasted game fills the table, and history and editing work', async () => {
  const terminal = inTerminal('');
  await terminal.shows('Round 1');
  terminal.paste('new classic 0123\n0011\n0000\n');
  await terminal.shows(/Round +Guess +Result\n +1 +0 *0 *1 *1 +11.*\n +2 +0 *0 *0 *0 +10.*\nRound 3/);
  terminal.press('Up', 'BSpace', 'BSpace', 'BSpace', '13', 'Left', '2', 'Enter');
  await terminal.shows('You won in 3 rounds!');
});

test.each(['C-c', 'C-d'])('%s leaves cleanly', async (key) => {
  const terminal = inTerminal('play');
  await terminal.shows('Round 1');
  terminal.press(key);
  await terminal.shows('icanon');
  expect(terminal.screen()).toMatch(/\nexit 0\n icanon$/);
});
