import { deepStrictEqual } from 'node:assert';
import { Uno } from '../../emulator/index.ts';
import { seededNoise } from '../../emulator/noise.ts';

function watched(options) {
  const uno = new Uno(options);
  const events: string[] = [];
  uno.serial.onByte = (byte) => events.push(`${uno.cycles} sent ${byte}`);
  uno.pins.onChange = (pin, high) => events.push(`${uno.cycles} pin ${pin} ${high}`);
  uno.onEepromWrite = (address) => events.push(`${uno.cycles} eeprom ${address} ${uno.eeprom[address]}`);
  // Sorted, because two things that happen in one cycle have no order.
  const state = () => {
    const { cycles, programCounter, fault, halted } = uno;
    return {
      cycles,
      programCounter,
      fault,
      halted,
      events: events.splice(0).sort(),
      data: Buffer.from(uno.data),
    };
  };
  return { uno, state };
}

/**
 * Runs two boards side by side, stopping at random cycles, and throws at the first difference in their time,
 * registers, memory, serial bytes, pin changes or faults. A board that stops is reset.
 */
export function lockstep(
  subject,
  reference,
  { seed = 0, cycles, longestSlice = 20_000, input = '', untilHalt = false },
) {
  const random = seededNoise(seed);
  const boards = [watched(subject), watched(reference)];
  const both = (action) => boards.map(({ uno }) => action(uno));
  const seen = { events: 0, faults: 0 };
  both((uno) => uno.send(Buffer.from(input)));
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
  return { ...seen, uno: boards[0].uno };
}
