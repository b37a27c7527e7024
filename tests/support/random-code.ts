/** Seeded choices, and the pieces that all the random programs use. */
import { ldi, lds, poke, sts } from './machine-code.ts';
import { seededNoise } from './noise.ts';

export class RandomCode {
  private readonly random;

  constructor(seed: number) {
    this.random = seededNoise(seed);
  }

  below = (limit: number) => Math.floor(this.random() * limit);
  oneOf = (...choices) => choices[this.below(choices.length)];
  times = (count: number, make) => Array.from({ length: count }, make).flat();
  byte = () => this.oneOf(0, 1, 0x7f, 0x80, 0xff, this.below(256), this.below(256), this.below(256));

  /** Any one-word instruction that touches only registers and flags other than I. */
  arithmetic = () =>
    this.oneOf(
      this.oneOf(0x0400, 0x0800, 0x0c00, 0x1400, 0x1800, 0x1c00, 0x2000, 0x2400, 0x2800, 0x2c00, 0x9c00) |
        this.below(0x400),
      this.oneOf(0x0400, 0x0800, 0x0c00, 0x1c00) | this.below(0x400),
      this.oneOf(0x3000, 0x4000, 0x5000, 0x6000, 0x7000, 0xe000) | this.below(0x1000),
      0x9400 | (this.below(32) << 4) | this.oneOf(0, 1, 2, 3, 5, 6, 7, 10),
      this.oneOf(0x0100, 0x0200, 0x0300, 0x9600, 0x9700) | this.below(0x100),
      this.oneOf(
        0xf800 | (this.below(64) << 4) | this.below(8),
        0x9408 | (this.below(2) << 7) | (this.below(7) << 4),
      ),
      ldi(16 + this.below(16), this.byte()),
    );

  /** Sets a timer's 8-bit or 16-bit register, often to an awkward value. */
  timerValue(timer, register: number) {
    const value = this.oneOf(0, 1, 2, 0xff, this.below(40), this.below(256), this.below(256));
    return [...(timer.ICR ? poke(register + 1, this.oneOf(0, 0, 0, 1, 3)) : []), ...poke(register, value)];
  }

  timerSetUp(timer, mode: number) {
    const values = [timer.OCRA, timer.OCRB, timer.ICR]
      .filter(Boolean)
      .flatMap((register) => this.timerValue(timer, register));
    const control = [
      ...poke(timer.TCCRA, (this.oneOf(0, this.below(16)) << 4) | (mode & 3)),
      ...poke(timer.TIMSK, this.oneOf(0, this.below(8))),
    ];
    return [...values, ...control, ...poke(timer.TCCRB, ((mode >> 2) << 3) | this.oneOf(1, 1, 2, 2, 2, 3))];
  }

  timerAccess(timer, into: number) {
    return this.oneOf(
      () => this.timerValue(timer, this.oneOf(timer.TCNT, timer.OCRA, timer.OCRB, timer.ICR ?? timer.OCRA)),
      () => poke(this.oneOf(timer.TIFR, timer.TIFR, timer.TIMSK), this.below(8)),
      () => [...lds(2, timer.TCNT), ...sts(into, 2)],
      () => [...lds(2, timer.TIFR), ...sts(into, 2), ...lds(2, timer.TCNT), ...sts(into + 1, 2)],
    )();
  }
}
