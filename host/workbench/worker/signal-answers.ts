import type { SignalCalls } from '../signal-calls.ts';
import type { Player } from './player.ts';

export function signalAnswers(_player: Player): SignalCalls {
  return {};
}
