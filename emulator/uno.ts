import { EEPROM_BYTES, FLASH_BYTES, MCUSR, RAMSTART, ResetCause } from './atmega328p.ts';
import { Chip, type Surroundings } from './chip.ts';
import type { Fault } from './core.ts';
import type { Engine } from './engine.ts';
import { FastEngine } from './fast/index.ts';
import { seededNoise } from './noise.ts';
import { Pins } from './pins.ts';
import { SerialLine } from './serial-line.ts';
import { LazyTimer, type Timer } from './timer.ts';

export interface UnoOptions {
  /** The program, from address 0. The rest of the flash is erased. */
  flash: Uint8Array;
  /** A copy is taken. Blank by default. */
  eeprom?: Uint8Array | undefined;
  /** Fixes the noise on floating analog pins and in the watchdog's oscillator. */
  seed?: number | undefined;
  /** Where the chip starts after a reset: the byte address of a bootloader. */
  bootAddress?: number | undefined;
  /** The first address past the sketch's variables. The stack may not grow below it. */
  stackFloor?: number | undefined;
  /** A fast engine of its own by default. */
  engine?: Engine | undefined;
  /** Lets tests compare the lazy timers with avr8js's own. */
  TimerKind?: typeof Timer;
}

/** An Arduino Uno that runs any sketch. Time passes only inside `run`. */
export class Uno {
  readonly flash = new Uint8Array(FLASH_BYTES).fill(0xff);
  readonly eeprom = new Uint8Array(EEPROM_BYTES).fill(0xff);
  readonly serial = new SerialLine();
  readonly pins: Pins;
  /** Called as a write begins; `eeprom` already holds the new byte. */
  onEepromWrite: (address: number) => void = () => {};
  /** Called when a bootloader has erased or written a page. */
  onFlashChange: () => void = () => {};

  private readonly surroundings: Surroundings;
  private readonly engine: Engine;
  private chip: Chip;

  constructor(private readonly options: UnoOptions) {
    this.engine = options.engine ?? new FastEngine();
    this.flash.set(options.flash);
    if (options.eeprom) this.eeprom.set(options.eeprom);
    const noise = seededNoise(options.seed ?? 0);
    this.pins = new Pins(noise);
    this.surroundings = {
      flash: new Uint16Array(this.flash.buffer),
      eeprom: this.eeprom,
      line: this.serial,
      pins: this.pins,
      noise,
      TimerKind: options.TimerKind ?? LazyTimer,
      onEepromWrite: (address) => this.onEepromWrite(address),
      onFlashChange: (address) => {
        this.onFlashChange();
        this.engine.flashChanged(address);
      },
    };
    this.chip = this.buildChip(0, ResetCause.powerOn);
  }

  /** Clock cycles since power-on, through every reset. */
  get cycles(): number {
    return this.chip.cpu.cycles;
  }

  /** The registers, the I/O space and the SRAM, by data address. Valid until the next `run`. */
  get data(): Uint8Array {
    return this.chip.cpu.data;
  }

  /** The byte address of the next instruction. */
  get programCounter(): number {
    return this.chip.cpu.pc * 2;
  }

  get baudRate(): number | undefined {
    return this.chip.usart.baudRate;
  }

  /** Set once the chip has stopped on a fault, until the next reset. */
  get fault(): Fault | undefined {
    return this.chip.cpu.fault;
  }

  /** The firmware will never run or print again: it is stuck, and the watchdog will not rescue it. */
  get halted(): boolean {
    const { cpu, usart, watchdog } = this.chip;
    return cpu.activity === 'stuck' && !watchdog.willReset && !usart.transmitting;
  }

  /** Queues bytes for the UART, which takes them at its line rate once it is turned on. */
  send(bytes: Uint8Array): void {
    this.serial.put(bytes);
    this.chip.usart.listen();
  }

  /** Presses the reset button. Flash, EEPROM and SRAM keep their contents. */
  reset(): void {
    this.restart(ResetCause.external);
  }

  /** From a callback: makes `run` return at the end of the current instruction. */
  pause(): void {
    this.chip.cpu.pauseRequested = true;
  }

  /** Runs to the first instruction boundary at or after `untilCycle`, or until a pause, a fault or a halt. */
  run(untilCycle: number): void {
    const wasHalted = this.halted;
    this.chip.cpu.pauseRequested = false;
    for (;;) {
      const { cpu, watchdog } = this.chip;
      cpu.tick();
      if (watchdog.expired) this.restart(ResetCause.watchdog);
      if (cpu.cycles >= untilCycle || cpu.pauseRequested) return;
      if (watchdog.expired) continue;
      if (cpu.activity === 'running') this.engine.advance(cpu, untilCycle);
      else if (cpu.activity === 'faulted' || (!wasHalted && this.halted)) return;
      else cpu.cycles = Math.min(Math.ceil(untilCycle), cpu.nextEventCycle);
    }
  }

  private restart(cause: number): void {
    const { cycles, data } = this.chip.cpu;
    this.chip = this.buildChip(cycles, data[MCUSR] | cause);
    this.chip.cpu.data.set(data.subarray(RAMSTART), RAMSTART);
  }

  private buildChip(startCycle: number, resetFlags: number): Chip {
    const chip = new Chip(this.surroundings, startCycle, resetFlags);
    const { cpu } = chip;
    cpu.pc = (this.options.bootAddress ?? 0) / 2;
    cpu.stackFloor = this.options.stackFloor ?? RAMSTART;
    cpu.checkDestination(cpu.pc);
    return chip;
  }
}
