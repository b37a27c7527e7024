import { FLASH_BYTES, RAMEND } from '../link/board.ts';
import { count, hex } from '../text.ts';

export const BUILD_FOR_AN_UNO = 'Build it for an Arduino Uno (ATmega328P).';

/** By the last address of their SRAM. */
const OTHER_CHIPS = new Map([
  [0x025f, 'an ATtiny85'],
  [0x045f, 'an ATmega8'],
  [0x04ff, 'an ATmega168'],
  [0x0aff, 'an ATmega32U4 (Leonardo or Micro)'],
  [0x21ff, 'an ATmega2560 (Mega)'],
]);

/** `clr r1` and `out SREG, r1`, with which avr-libc's start-up code begins. */
const START_UP = [0x2411, 0xbe1f];

export function tooLarge(end: number): string {
  return (
    `the image reaches ${hex(end - 1)}, past the ATmega328P's ${count(FLASH_BYTES, 'byte')} of flash. ` +
    'It is too large, or built for another chip.'
  );
}

/** A hex file does not name its chip, but its start-up code puts the stack at the end of that chip's SRAM. */
export function findChipMismatch(flash: Uint8Array): { address: number; problem: string } | undefined {
  const word = (index: number): number => flash[2 * index] | (flash[2 * index + 1] << 8);
  const isRelativeJump = word(0) >> 12 === 0xc;
  const start = isRelativeJump ? 1 + (word(0) & 0xfff) : word(1);
  if (!START_UP.every((opcode, i) => word(start + i) === opcode)) return undefined;

  const loaded = (opcode: number, register: number): number | undefined =>
    (opcode & 0xf0f0) === (0xe000 | ((register - 16) << 4))
      ? ((opcode >> 4) & 0xf0) | (opcode & 0x0f)
      : undefined;
  const [low, high] = [loaded(word(start + 2), 28), loaded(word(start + 3), 29)];
  if (low === undefined) return undefined;
  const ramEnd = ((high ?? 0) << 8) | low;
  if (ramEnd === RAMEND) return undefined;
  const chip = OTHER_CHIPS.get(ramEnd) ?? `one whose SRAM ends at ${hex(ramEnd)}`;
  return {
    address: 2 * (start + 2),
    problem: `this is built for another chip: ${chip}. ${BUILD_FOR_AN_UNO}`,
  };
}
