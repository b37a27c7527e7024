import { avrInterrupt, CPU } from 'avr8js';
import { ERASED_WORD, Flag, RAMSTART, SMCR, SRAM_BYTES, SREG } from './atmega328p.ts';
import { type ClockEvent, cpuInternals } from './internals.ts';

/** Something that firmware must never do. A real chip would carry on, unpredictably. */
export type Fault = {
  /** The byte address of the instruction at fault. */
  address: number;
} & (
  | { kind: 'stack-overflow'; stackPointer: number; stackFloor: number }
  | { kind: 'stack-underflow' }
  | { kind: 'erased-flash'; target: number }
  | { kind: 'undefined-opcode'; opcode: number }
);

/** `stuck` is asleep or spinning in place with interrupts off: only a reset ends it. */
export type Activity = 'running' | 'asleep' | 'stuck' | 'faulted';

/** The SM bits of SMCR, for the modes that keep a clock running. */
export const SleepMode = { idle: 0, adcNoiseReduction: 1, powerSave: 3, extendedStandby: 7 } as const;

/** avr8js charges 2 of the 4 cycles that the chip takes to enter an interrupt. */
const MISSING_ENTRY_CYCLES = 2;
const WAKE_CYCLES = 4;

/** The vectors (word addresses) of the UART and SPI, which have no clock to wake the chip from deep sleep. */
const FIRST_CLOCKED_VECTOR = 0x22;
const LAST_CLOCKED_VECTOR = 0x28;

/** avr8js's CPU, with what happens between two instructions done as the chip does it. */
export class Core extends CPU {
  activity: Activity = 'running';
  fault: Fault | undefined = undefined;
  /** The lowest address that the stack may use. */
  stackFloor = RAMSTART;
  /** Set to hand control back to the caller of `Uno.run` after the current instruction. */
  pauseRequested = false;

  onStoreProgramMemory: () => void = () => {};
  /** Called with the sleep mode on falling asleep, and with `idle` on waking from a deeper one. */
  readonly clockListeners: ((mode: number) => void)[] = [];

  private sleepMode: number = SleepMode.idle;
  private interruptsHeldAt = -1;

  constructor(flash: Uint16Array) {
    super(flash, SRAM_BYTES);
  }

  get nextEventCycle(): number {
    return cpuInternals(this).nextClockEvent?.cycles ?? Number.POSITIVE_INFINITY;
  }

  /** There is nothing to do before the next instruction. */
  get isUndisturbed(): boolean {
    const interruptIsDue = this.nextInterrupt >= 0 && (this.data[SREG] & Flag.I) !== 0;
    return (
      this.activity === 'running' &&
      !this.pauseRequested &&
      !interruptIsDue &&
      this.cycles < this.nextEventCycle
    );
  }

  /** Schedules by absolute time, so that a chain of events does not drift. */
  at(cycle: number, callback: () => void): void {
    this.addClockEvent(callback, cycle - this.cycles);
  }

  /** The chip runs one more instruction after I is set; GCC's stack-frame code relies on it. */
  holdInterrupts(): void {
    this.interruptsHeldAt = this.cycles;
  }

  sleep(): void {
    const control = this.data[SMCR];
    if (!(control & 1)) return;
    this.activity = this.data[SREG] & Flag.I ? 'asleep' : 'stuck';
    this.sleepMode = (control >> 1) & 7;
    if (this.sleepMode !== SleepMode.idle) this.changeClocks(this.sleepMode);
  }

  fail(fault: Fault): void {
    this.fault ??= fault;
    this.activity = 'faulted';
  }

  /** Faults if the stack holds anything below its floor. `pc` is the instruction to blame. */
  checkStack(pc: number): void {
    const { SP: stackPointer, stackFloor } = this;
    if (stackPointer + 1 < stackFloor || stackPointer >= this.data.length) {
      this.fail({ kind: 'stack-overflow', address: pc * 2, stackPointer, stackFloor });
    }
  }

  /** Faults if the instruction at `pc` has led into flash that holds no program. */
  checkDestination(pc: number): void {
    if (this.progMem[this.pc] === ERASED_WORD) {
      this.fail({ kind: 'erased-flash', address: pc * 2, target: this.pc * 2 });
    }
  }

  /**
   * Runs every event that is due, then takes a pending interrupt. avr8js runs one event a call,
   * which makes each peripheral's timing depend on how busy the others are.
   */
  override tick(): void {
    this.runDueEvents();
    if (this.nextInterrupt >= 0 && this.data[SREG] & Flag.I && this.mayInterrupt()) {
      this.enterInterrupt();
      this.runDueEvents();
    }
  }

  private changeClocks(mode: number): void {
    for (const listener of this.clockListeners) listener(mode);
  }

  private runDueEvents(): void {
    const queue = cpuInternals(this);
    let event: ClockEvent | null = queue.nextClockEvent;
    while (event !== null && event.cycles <= this.cycles) {
      queue.nextClockEvent = event.next;
      event.callback();
      event = queue.nextClockEvent;
    }
  }

  private mayInterrupt(): boolean {
    if (this.activity === 'running') return this.cycles !== this.interruptsHeldAt;
    if (this.activity !== 'asleep') return false;
    if (this.sleepMode === SleepMode.idle) return true;
    return cpuInternals(this).pendingInterrupts.some(
      (pending, vector) => pending && (vector < FIRST_CLOCKED_VECTOR || vector > LAST_CLOCKED_VECTOR),
    );
  }

  private enterInterrupt(): void {
    const interrupt = cpuInternals(this).pendingInterrupts[this.nextInterrupt];
    if (!interrupt) return;
    if (this.activity === 'asleep') {
      this.activity = 'running';
      if (this.sleepMode !== SleepMode.idle) this.changeClocks(SleepMode.idle);
      this.cycles += WAKE_CYCLES;
    }
    const { pc } = this;
    avrInterrupt(this, interrupt.address);
    this.cycles += MISSING_ENTRY_CYCLES;
    if (!interrupt.constant) this.clearInterrupt(interrupt);
    this.checkStack(pc);
    this.checkDestination(pc);
  }
}
