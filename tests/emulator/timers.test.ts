import { expect, test } from 'vitest';
import { interpreter } from '../../emulator/index.ts';
import { Timer } from '../../emulator/timer.ts';
import { lockstep } from '../support/lockstep.ts';
import { timerProgram } from '../support/random-program.ts';

/** For each mode. Set SEEDS for a longer search. */
const PROGRAMS = Number(process.env.SEEDS ?? 6);

const modes = (timer, count) => Array.from({ length: count }, (_, mode) => [timer, mode]);

test.each([...modes(0, 8), ...modes(1, 16), ...modes(2, 8)])(
  "lazy timer %i matches avr8js's own in mode %i",
  (timer, mode) => {
    let events = 0;
    for (let seed = 100 * mode; seed < 100 * mode + PROGRAMS; seed++) {
      const board = { flash: timerProgram(seed, timer, mode), engine: interpreter };
      events += lockstep(board, { ...board, TimerKind: Timer }, { seed, cycles: 150_000 }).events;
    }
    expect(events).toBeGreaterThan(0);
  },
);
