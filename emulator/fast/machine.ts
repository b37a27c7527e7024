import type { Core } from '../cpu/core.ts';
import { step } from '../cpu/errata.ts';
import { NONE } from '../cpu/interrupts.ts';
import { NOT_YET } from '../cpu/masking.ts';
import { SREG } from '../cpu/memory-map.ts';
import { DeferredWrites } from './deferred-writes.ts';
import { Cell, GAVE_UP, MEMORY_PAGES, NOWHERE, REGION_SLOTS } from './layout.ts';
import { emitStepper } from './stepper.ts';

/** Keeps every count within 32 bits. */
const LONGEST_CYCLES = 2 ** 29;
const UNCHANGED = -1;

/** The cells, as indices of 32-bit words. */
const FLAGS = Cell.flags >> 2;
const CYCLES_LEFT = Cell.cyclesLeft >> 2;
const DEADLINE = Cell.deadline >> 2;
const LAST_PC = Cell.lastPc >> 2;
const STOP_AT = Cell.stopAt >> 2;
const STEPS = Cell.steps >> 2;
const STACK_ROOM = Cell.stackRoom >> 2;
const INTERRUPT_PENDING = Cell.interruptPending >> 2;
const READABLE_FLASH_BYTES = Cell.readableFlashBytes >> 2;
const IO_VALUE = Cell.ioValue >> 2;
const MASKING_LIMIT = Cell.maskingLimit >> 2;
const MASKED_SINCE = Cell.maskedSince >> 2;
const MASKED_BY = Cell.maskedBy >> 2;
const DEFERRED_BYTES = Cell.deferredBytes >> 2;
/** I is the top byte of the second word of flags. */
const INTERRUPTS_ON = 1 << 24;

/** From four bits to a word with one in each byte, and back, by one multiplication. */
const spread = (bits: number): number => Math.imul(bits, 0x00204081) & 0x01010101;
const gather = (word: number): number => Math.imul(word, 0x01020408) >>> 24;

type HookFunction = (address: number, value: number, mask: number, pc: number, cyclesLeft: number) => number;
type Run = (argument: number) => number;

/** A stepper knows nothing of the firmware, so all the boards of a process share it. */
const steppers = new Map<string, WebAssembly.Module>();

/** Where WebAssembly runs: its memory, its table of regions, and its calls back to the peripherals. */
export class Machine {
  readonly memory = new WebAssembly.Memory({ initial: MEMORY_PAGES, maximum: MEMORY_PAGES });
  /** Whether a peripheral or the interpreter has been called since this was last cleared. */
  hadHelp = false;

  private readonly words = new Int32Array(this.memory.buffer);
  private readonly regions = new WebAssembly.Table({ element: 'anyfunc', initial: REGION_SLOTS });
  private readonly deferred: DeferredWrites;
  private stepper: Run;
  private stepperKind = '';
  private untilTime = 0;
  private untilCycle = 0;
  private uncollectedCycles = 0;
  /** The cycle that the count of cycles left runs down to. */
  private deadline = 0;

  /** Takes the chip's data space into its own memory. Throws where WebAssembly is missing or forbidden. */
  constructor(private readonly cpu: Core) {
    const { buffer } = this.memory;
    const { ramStart } = cpu.memory;
    this.stepper = this.newStepper();
    this.deferred = new DeferredWrites(cpu, buffer);
    cpu.moveData(new Uint8Array(buffer, 0, cpu.data.length));
    cpu.frames.moveTo(new Int32Array(buffer, Cell.frames, cpu.data.length));
    cpu.io.moveTables(
      new Uint8Array(buffer, Cell.plainReads, ramStart),
      new Uint16Array(buffer, Cell.urgentBits, ramStart),
    );
    const writable = new Uint8Array(buffer, Cell.writable, ramStart);
    const stales = new Uint16Array(buffer, Cell.stales, ramStart);
    for (let address = 0; address < ramStart; address++) {
      const rule = cpu.io.writeRule(address);
      writable[address] = rule.writable;
      stales[address] = rule.stales;
    }
    this.weigh(1);
    this.refresh();
  }

  /** How many instructions the stepper has run since this was last set. */
  get steps(): number {
    return this.words[STEPS];
  }

  set steps(steps: number) {
    this.words[STEPS] = steps;
  }

  /** From now on, the stepper counts each instruction that it runs as so many. */
  weigh(runs: number): void {
    this.words[Cell.weight >> 2] = runs;
  }

  /** After a change to the flash or to the instruments. */
  refresh(): void {
    const { instruments, progBytes } = this.cpu;
    const { buffer } = this.memory;
    new Uint8Array(buffer, Cell.flash).set(progBytes);
    if (this.stepperKind !== this.kindOfStepper) this.stepper = this.newStepper();
    if (!instruments.watches || instruments.watches.buffer === buffer) return;
    const shared = new Uint8Array(buffer, Cell.watches, instruments.watches.length);
    shared.set(instruments.watches);
    instruments.watches = shared;
  }

  collectCounts(): void {
    const { counts } = this.cpu.instruments;
    this.uncollectedCycles = 0;
    if (!counts) return;
    for (const [totals, cell] of [
      [counts.runs, Cell.runs],
      [counts.taken, Cell.taken],
    ] as const) {
      const fresh = new Uint32Array(this.memory.buffer, cell, totals.length);
      for (let pc = 0; pc < totals.length; pc++) totals[pc] += fresh[pc];
      fresh.fill(0);
    }
  }

  install(region: number, module: Uint8Array<ArrayBuffer>): void {
    this.regions.set(region, this.instantiate(new WebAssembly.Module(module)));
  }

  /**
   * Runs from `cpu.pc`: one instruction, and more until the chip has something else to do, `cycles` have passed, or it
   * arrives at `stopAt` or at code that it does not know. If it gives up on an instruction, the interpreter runs that.
   */
  run(untilTime: number, cycles: number, stopAt = NOWHERE): void {
    const { cpu, words } = this;
    const { data } = cpu;
    const startCycle = cpu.cycles;
    words[FLAGS] = spread(data[SREG] & 0x0f);
    words[FLAGS + 1] = spread(data[SREG] >> 4);
    words[STACK_ROOM] = cpu.memory.ramEnd + 1 - cpu.ram.floor;
    words[STOP_AT] = stopAt;
    this.lendMasking();
    this.untilTime = untilTime;
    this.untilCycle = startCycle + cycles;
    words[CYCLES_LEFT] = this.setDeadline(1);

    const result = this.stepper(cpu.pc);

    const endCycle = this.deadline - words[CYCLES_LEFT];
    cpu.cycles = endCycle;
    cpu.pc = result & (GAVE_UP - 1);
    data[SREG] = gather(words[FLAGS]) | (gather(words[FLAGS + 1]) << 4);
    this.takeBackMasking();
    if (words[DEFERRED_BYTES] !== 0) this.replayWrites();
    if (endCycle !== startCycle) cpu.checkDestination(words[LAST_PC]);
    this.countCycles(endCycle - startCycle);
    if (result < GAVE_UP) return;
    this.hadHelp = true;
    step(cpu);
  }

  /** Of those that the counts stand for. */
  countCycles(cycles: number): void {
    this.uncollectedCycles += cycles;
    if (this.uncollectedCycles > LONGEST_CYCLES) this.collectCounts();
  }

  private get kindOfStepper(): string {
    const { memory, instruments } = this.cpu;
    return JSON.stringify([memory, instruments.counts !== undefined, instruments.watches !== undefined]);
  }

  private newStepper(): Run {
    const kind = this.kindOfStepper;
    const module = steppers.get(kind) ?? new WebAssembly.Module(emitStepper(this.cpu));
    steppers.set(kind, module);
    this.stepperKind = kind;
    return this.instantiate(module);
  }

  private lendMasking(): void {
    const { cpu, words } = this;
    const { sinceCycle } = cpu.masking.current;
    // 32 bits cannot time a very long stretch, so a limit of 0 leaves its end to the interpreter.
    const canTime =
      (words[FLAGS + 1] & INTERRUPTS_ON) !== 0 ||
      (sinceCycle !== NOT_YET && cpu.cycles - sinceCycle < LONGEST_CYCLES);
    words[MASKING_LIMIT] = canTime ? Math.min(cpu.masking.record.longestCycles, LONGEST_CYCLES) + 1 : 0;
    words[MASKED_SINCE] = sinceCycle;
    words[MASKED_BY] = UNCHANGED;
  }

  private takeBackMasking(): void {
    const { cpu, words } = this;
    const pc = words[MASKED_BY];
    if (pc !== UNCHANGED) cpu.masking.noteOff(pc, cpu.cycles - ((cpu.cycles - words[MASKED_SINCE]) | 0));
  }

  /** Returns the cycles left before the chip has something to do between two instructions. */
  private setDeadline(leastCycles: number): number {
    const { cpu, words } = this;
    const pending = cpu.interrupts.state.next !== NONE;
    words[INTERRUPT_PENDING] = pending ? 1 : 0;
    words[READABLE_FLASH_BYTES] = cpu.state.lpmRedirected ? 0 : cpu.memory.flashBytes;
    const mustStop = cpu.stopRequested || (pending && (words[FLAGS + 1] & INTERRUPTS_ON) !== 0);
    const allowed = mustStop ? 0 : Math.min(cpu.cyclesUntil(this.untilTime), this.untilCycle - cpu.cycles);
    const left = Math.max(leastCycles, allowed) | 0;
    this.deadline = cpu.cycles + left;
    words[DEADLINE] = this.deadline;
    return left;
  }

  private replayWrites(): void {
    const bytes = this.words[DEFERRED_BYTES];
    this.words[DEFERRED_BYTES] = 0;
    this.hadHelp = true;
    this.deferred.replay(bytes, this.cpu.cycles);
  }

  /** Brings the chip to the cycle at which WebAssembly reaches a peripheral. */
  private arrive(pc: number, cyclesLeft: number): void {
    const { cpu } = this;
    this.hadHelp = true;
    cpu.pc = pc;
    cpu.cycles = this.deadline - cyclesLeft;
    if (this.words[DEFERRED_BYTES] !== 0) this.replayWrites();
    cpu.catchUp(0);
  }

  private readonly readIo: HookFunction = (address, _value, _mask, pc, cyclesLeft) => {
    this.arrive(pc, cyclesLeft);
    this.words[IO_VALUE] = this.cpu.io.read(address);
    return this.setDeadline(0);
  };

  private readonly writeIo: HookFunction = (address, value, mask, pc, cyclesLeft) => {
    this.arrive(pc, cyclesLeft);
    this.cpu.io.write(address, value, mask);
    return this.setDeadline(0);
  };

  private readonly resetWatchdog: HookFunction = (_address, _value, _mask, pc, cyclesLeft) => {
    this.arrive(pc, cyclesLeft);
    this.cpu.hooks.resetWatchdog();
    return this.setDeadline(0);
  };

  private instantiate(module: WebAssembly.Module): Run {
    const { memory, regions, readIo, writeIo, resetWatchdog } = this;
    const chip = { memory, regions, readIo, writeIo, resetWatchdog };
    return new WebAssembly.Instance(module, { chip }).exports.run as Run;
  }
}
