import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { interpreter } from '../../emulator/index.ts';
import { loadFirmware } from '../../host/files/firmware.ts';
import { sketch, sketchFolder } from '../support/fixtures.ts';
import { eagerEngine, lockstep } from '../support/lockstep.ts';
import { chaosProgram } from '../support/random-program.ts';

/** Runs the fast engine against the interpreter, translating almost at once. */
function compareEngines(board, run) {
  const engine = eagerEngine();
  const seen = lockstep({ ...board, engine }, { ...board, engine: interpreter }, run);
  return { ...seen, ...engine.work };
}

test.each(readdirSync(sketchFolder('')))('the engines agree on %s', (name) => {
  const run = { cycles: 1_000_000, longestSlice: 100_000, input: 'w1abnp0012$'.repeat(9) };
  expect(compareEngines({ flash: sketch(name).flash }, run).translatedInstructions).toBeGreaterThan(0);
});

test('the engines agree on the game', () => {
  const input = 'new advanced\nRRGB\nRRGBYY\nhint\nreview\ngiveup\nsolve\n21\nundo\nstats\n';
  const run = { cycles: 40_000_000, longestSlice: 200_000, input };
  expect(compareEngines({ flash: loadFirmware().flash }, run).translatedInstructions).toBeGreaterThan(2000);
});

test('the engines agree on random programs, with interrupts, stack tricks and self-programming', () => {
  // Set SEEDS for a longer search.
  const programs = Number(process.env.SEEDS ?? 12);
  const total = { translatedInstructions: 0, faults: 0, rewrites: 0 };
  for (let seed = 0; seed < programs; seed++) {
    const flash = chaosProgram(seed);
    const run = {
      seed,
      counting: seed % 4 === 0,
      cycles: 500_000,
      longestSlice: 4000,
      input: 'serial input '.repeat(9),
    };
    const { uno, faults, translatedInstructions } = compareEngines(
      {
        flash,
        landmarks: seed % 2 ? { variablesEnd: 0x8c0, heapEndPointer: 0x400 } : {},
        watchedPins: seed % 3 ? undefined : [],
      },
      run,
    );
    total.translatedInstructions += translatedInstructions;
    total.faults += Math.min(faults, 1);
    total.rewrites += Math.abs(Buffer.compare(uno.flash, flash));
  }
  expect(total.translatedInstructions).toBeGreaterThan(programs * 100);
  expect(total.faults).toBeGreaterThan(programs / 5);
  expect(total.rewrites).toBeGreaterThan(programs / 5);
});
