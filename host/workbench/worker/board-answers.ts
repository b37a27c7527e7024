import type { BoardCalls } from '../board-calls.ts';
import { Frames } from './frames.ts';
import type { Player } from './player.ts';

export function boardAnswers(player: Player, frames = new Frames(player)): Omit<BoardCalls, 'open'> {
  return {
    frame() {
      player.catchUp();
      return frames.next();
    },
    input: (input) => player.give(input),
    setPaused: (isPaused) => player.setPaused(isPaused),
    setSpeed: (speed) => player.setSpeed(speed),
    seek: (timeMs) => player.seek(timeMs),
    restart: () => player.restart(),
  };
}
