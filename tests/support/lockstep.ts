import { deepStrictEqual } from 'node:assert';
import { FastEngine } from '../../emulator/fast/engine.ts';
import { ATMEGA328P, PIN_COUNT, Uno } from '../../emulator/index.ts';
import { usageOf } from '../../host/board/usage.ts';
import { seededNoise } from './noise.ts';

export const ALL_PINS = Array.from({ length: PIN_COUNT }, (_, pin) => pin);

/** A fast engine that translates almost at once. */
export const eagerEngine = () =>
  new FastEngine(ATMEGA328P.memory, { warmUp: 0, reviewSteps: 300, hotRuns: 2, meanRuns: 3 });

/** One that only ever steps. */
export const steppingEngine = () =>
  new FastEngine(ATMEGA328P.memory, { warmUp: 0, reviewSteps: Infinity, hotRuns: 0, meanRuns: 0 });

/** A board, and a function that gives all that can be seen of it, with what has happened since the last call. */
export function observed({ watchedPins = ALL_PINS, ...options }) {
  const uno = new Uno(options);
  const events: string[] = [];
  uno.serial.onByte = (byte) => events.push(`${uno.ticks} sent ${byte}`);
  for (const pin of watchedPins)
    uno.pins.watch(pin, (high, time) => events.push(`${time} pin ${pin} ${high}`));
  uno.chip.eeprom.onWrite = (address) => events.push(`${uno.ticks} eeprom ${address} ${uno.eeprom[address]}`);
  uno.onWarning = (warning) => events.push(JSON.stringify(warning));
  const state = () => {
    const { ticks, programCounter, fault, halted } = uno;
    const data = Buffer.from(uno.data);
    // What memory holds for a register that is computed on reading is never seen.
    for (let address = 0x20; address < 0x100; address++)
      if (uno.chip.cpu.io.hasReadHandler(address)) data[address] = 0;
    const checks = { backtrace: uno.backtrace(), usage: usageOf(uno), masked: uno.chip.cpu.masking.stretch };
    return { ticks, programCounter, fault, halted, checks, events: events.splice(0), data };
  };
  return { uno, state };
}

/**
 * Runs two boards side by side, stopping at random cycles, and throws at the first difference in their time,
 * registers, memory, serial bytes, pin changes or faults, or in the order of those. A board that stops is reset.
 */
export function lockstep(
  subject,
  reference,
  { seed = 0, cycles, longestSlice = 20_000, input = '', untilHalt = false, counting = false },
) {
  const random = seededNoise(seed);
  const boards = [observed(subject), observed(reference)];
  const both = (action) => boards.map(({ uno }) => action(uno));
  if (counting) both((uno) => uno.counts());
  const seen = { events: 0, faults: 0 };
  both((uno) => uno.serial.put(Buffer.from(input)));
  for (let until = 0; until < cycles; ) {
    until += 1 + Math.floor(random() ** 3 * longestSlice);
    both((uno) => uno.run(until));
    const [actual, expected] = boards.map(({ state }) => state());
    deepStrictEqual({ seed, ...actual }, { seed, ...expected });
    seen.events += expected.events.length;
    if (expected.halted && untilHalt) break;
    if (expected.fault) seen.faults++;
    if (expected.fault || expected.halted) both((uno) => uno.reset());
    const [pin, volts] = [2 + Math.floor(random() * 4), random() * 5];
    if (random() < 0.2) both((uno) => uno.pins.apply(pin, volts));
  }
  deepStrictEqual(...both((uno) => Buffer.concat([uno.flash, uno.eeprom])));
  if (counting) deepStrictEqual(...both((uno) => uno.counts()));
  return { ...seen, uno: boards[0].uno };
}
