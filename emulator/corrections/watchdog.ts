import { watchdogConfig } from 'avr8js';
import { CLOCK_HZ, MCUSR, ResetCause } from '../atmega328p.ts';
import type { Core } from '../core.ts';
import type { AVRInterruptConfig } from '../internals.ts';
import type { Noise } from '../noise.ts';

const { WDTCSR } = watchdogConfig;
const WDIF = 0x80;
const WDIE = 0x40;
const WDP3 = 0x20;
const WDCE = 0x10;
const WDE = 0x08;
const WDP2_0 = 0x07;

const OSCILLATOR_HZ = 128_000;
const CHANGE_WINDOW_CYCLES = 4;
/** The watchdog has its own RC oscillator, so no two periods are quite alike. */
const JITTER_CYCLES = 64;

const TIMEOUT: AVRInterruptConfig = {
  address: watchdogConfig.watchdogInterrupt,
  flagRegister: WDTCSR,
  flagMask: WDIF,
  enableRegister: WDTCSR,
  enableMask: WDIE,
};

export class Watchdog {
  /** The watchdog has pulled the reset line. */
  expired = false;

  private changeableUntil = -1;
  private startCycle = 0;
  private jitterCycles = 0;

  constructor(
    private readonly cpu: Core,
    private readonly noise: Noise,
  ) {
    cpu.writeHooks[WDTCSR] = (value, old) => this.write(value, old);
    cpu.onWatchdogReset = () => this.restart();
    cpu.data[WDTCSR] = this.forcedBits;
    this.restart();
  }

  get willReset(): boolean {
    return (this.cpu.data[WDTCSR] & WDE) !== 0;
  }

  /** WDE cannot be cleared while WDRF is set: the trap behind endless reboots. */
  private get forcedBits(): number {
    return this.cpu.data[MCUSR] & ResetCause.watchdog ? WDE : 0;
  }

  private write(value: number, old: number): boolean {
    const { cpu } = this;
    const unlocking = (value & (WDCE | WDE)) === (WDCE | WDE);
    const unlocked = cpu.cycles <= this.changeableUntil && !unlocking;
    this.changeableUntil = unlocking ? cpu.cycles + CHANGE_WINDOW_CYCLES : -1;
    const guarded = (unlocked ? value : old) & (WDP3 | WDE | WDP2_0);
    cpu.data[WDTCSR] = (old & WDIF) | (value & (WDIE | WDE)) | guarded | this.forcedBits;
    cpu.clearInterruptByFlag(TIMEOUT, value);
    cpu.updateInterruptEnable(TIMEOUT, value);
    if (old & (WDE | WDIE)) this.schedule();
    else this.restart();
    return true;
  }

  private restart(): void {
    this.startCycle = this.cpu.cycles;
    this.schedule();
  }

  private schedule(): void {
    const control = this.cpu.data[WDTCSR];
    this.cpu.clearClockEvent(this.timeOut);
    if (!(control & (WDE | WDIE))) return;
    const ticks = 2048 << (((control & WDP3) >> 2) | (control & WDP2_0));
    this.cpu.at(this.startCycle + (ticks * CLOCK_HZ) / OSCILLATOR_HZ + this.jitterCycles, this.timeOut);
  }

  private readonly timeOut = (): void => {
    const { cpu } = this;
    if (!(cpu.data[WDTCSR] & WDIE)) {
      this.expired = true;
      return;
    }
    cpu.setInterruptFlag(TIMEOUT);
    // With both set, the first timeout interrupts and the second resets.
    if (this.willReset) cpu.data[WDTCSR] &= ~WDIE;
    this.jitterCycles = Math.round((2 * this.noise() - 1) * JITTER_CYCLES);
    this.restart();
  };
}
