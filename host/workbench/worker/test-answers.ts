import type { TestCalls } from '../test-calls.ts';
import type { Player } from './player.ts';

export function testAnswers(_player: Player): TestCalls {
  return {};
}
