/** A timer's TIFR and TIMSK. */
import type { InterruptFlag } from '../cpu/interrupts.ts';
import type { Register } from '../cpu/io-map.ts';
import type { Mcu } from './mcu.ts';

/** Called around each write of TIFR, and each entry to one of the timer's handlers. */
export interface ClearListener {
  beforeClear(): void;
  afterClear(cleared: number): void;
}

export class TimerFlags {
  private readonly register: Register;
  private readonly allBits: number;
  /** By their bit of TIFR. */
  private readonly flags: InterruptFlag[] = [];

  constructor(
    { io, interrupts }: Mcu,
    { TIFR, TIMSK }: { TIFR: number; TIMSK: number },
    sources: { mask: number; vector: number }[],
    isPowered: () => boolean,
    { beforeClear, afterClear }: ClearListener,
  ) {
    this.allBits = sources.reduce((all, { mask }) => all | mask, 0);
    this.register = io.define(TIFR, {
      writable: 0,
      clearable: this.allBits,
      isPowered,
      beforeWrite: beforeClear,
      afterWrite: (old, ones) => afterClear(old & ones),
    });
    const enables = io.define(TIMSK, { writable: this.allBits, isPowered });
    for (const { mask, vector } of sources) {
      // Entry does clear it, but between the listener's two calls.
      const flag = interrupts.flag({
        vector,
        flag: [this.register, mask],
        enable: [enables, mask],
        staysOnEntry: true,
      });
      interrupts.onEntry(vector, () => {
        beforeClear();
        flag.set(false);
        afterClear(mask);
      });
      this.flags[highestBit(mask)] = flag;
    }
  }

  /** The flags that are not set. */
  get clear(): number {
    return this.allBits & ~this.register.value;
  }

  /** Sets those of the events that are flags. */
  raise(events: number): void {
    for (let rising = events & this.clear; rising !== 0; rising &= rising - 1)
      this.flags[highestBit(rising & -rising)].set(true);
  }
}

const highestBit = (mask: number): number => 31 - Math.clz32(mask);
