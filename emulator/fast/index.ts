/** The fast engine. It interprets cold code, notes what runs, and translates what runs often to WebAssembly. */
import { FLASH_PAGE_BYTES, FLASH_WORDS } from '../atmega328p.ts';
import type { Core } from '../core.ts';
import type { Engine } from '../engine.ts';
import { step } from '../errata.ts';
import { findBlocks } from './blocks.ts';
import { emitPage } from './emit.ts';
import { PAGE_SHIFT, PAGE_WORDS, Stop } from './layout.ts';
import { flagOutlooks } from './liveness.ts';
import { lower } from './lower.ts';
import { Machine } from './machine.ts';
import type { Instruction } from './steps.ts';

const PAGES = FLASH_WORDS / PAGE_WORDS;
/** By the wall clock. It decides only how code is run, never what it does. */
const WARM_UP_WITHIN_MS = 500;
/** More than any block asks for. If the deadline has not come by then, it has moved. */
const LAST_CYCLES = 64;
const HOT_RUNS = 16;
const RETI = 0x9518;
/** How far an instruction's translation looks to either side of it. */
const REACH_WORDS = 3;

/** What is known of each word of flash. */
const Mark = {
  /** It has been translated, or found to be the interpreter's. */
  covered: 1,
  /** Control arrives here from elsewhere, so a block should start here. */
  entry: 2,
  /** Its page has been translated since then. If no block starts here, none can. */
  entryTried: 4,
  /** Translated code has handed it to the interpreter. */
  unusual: 8,
} as const;

/** How many instructions to interpret first. Translating a page costs about as much as 300,000 of them. */
export interface Patience {
  /** Before anything is translated, so that a short run never pays for it. */
  warmUp: number;
  /** Before a page is translated. */
  page: number;
  /** Before it is translated again, with what has run since. This doubles each time. */
  again: number;
}

export class FastEngine implements Engine {
  /** How many cycles have run as translated code. */
  translatedCycles = 0;

  private readonly marks = new Uint8Array(FLASH_WORDS);
  /** How often each instruction ran before it was covered, and how often it did not go on to the next word. */
  private readonly runs = new Uint32Array(FLASH_WORDS);
  private readonly jumps = new Uint32Array(FLASH_WORDS);
  private readonly misses = new Float64Array(PAGES);
  private readonly missLimits = new Float64Array(PAGES);
  private warmUp: number;
  private warmUpStartMs = performance.now();
  private machine: Machine | undefined = undefined;

  constructor(private readonly patience: Patience = { warmUp: 300_000, page: 3000, again: 30_000 }) {
    this.warmUp = patience.warmUp;
    this.missLimits.fill(patience.page);
  }

  advance(cpu: Core, untilCycle: number): void {
    // Once translated code has run out of cycles, the last few instructions are the interpreter's.
    let interpretUntil = 0;
    do {
      const { machine } = this;
      if (cpu.cycles < interpretUntil || machine === undefined || machine.blocks[cpu.pc] === 0)
        this.interpret(cpu);
      else if (this.runTranslated(machine, cpu, untilCycle)) interpretUntil = cpu.cycles + LAST_CYCLES;
    } while (cpu.cycles < untilCycle && cpu.isUndisturbed);
  }

  flashChanged(address: number): void {
    const first = Math.max(0, address / 2 - REACH_WORDS);
    const last = Math.min(FLASH_WORDS - 1, (address + FLASH_PAGE_BYTES) / 2 + REACH_WORDS);
    this.machine?.copyFlash();
    for (let page = first >> PAGE_SHIFT; page <= last >> PAGE_SHIFT; page++) {
      this.machine?.remove(page);
      for (const table of [this.marks, this.runs, this.jumps])
        table.fill(0, page * PAGE_WORDS, (page + 1) * PAGE_WORDS);
      this.misses[page] = 0;
      this.missLimits[page] = this.patience.page;
    }
  }

  /** Returns whether it ran out of cycles. */
  private runTranslated(machine: Machine, cpu: Core, untilCycle: number): boolean {
    const startCycle = cpu.cycles;
    const result = machine.run(cpu, untilCycle);
    cpu.pc = result & (FLASH_WORDS - 1);
    this.translatedCycles += cpu.cycles - startCycle;
    if (result < Stop.outOfCycles) {
      cpu.checkDestination(machine.lastPc);
      if (cpu.progMem[machine.lastPc] !== RETI) this.wantEntry(cpu, cpu.pc);
      return false;
    }
    const isUnusual = result >= Stop.unusual;
    if (isUnusual) {
      this.marks[cpu.pc] |= Mark.unusual;
      this.wantEntry(cpu, (cpu.pc + 1) % FLASH_WORDS);
    }
    if (isUnusual || cpu.cycles === startCycle) this.interpret(cpu);
    return !isUnusual;
  }

  private interpret(cpu: Core): void {
    const { pc } = cpu;
    const { marks } = this;
    step(cpu);
    if (marks[pc] & Mark.covered) return;
    this.runs[pc]++;
    if (cpu.pc !== pc + 1) this.jumps[pc]++;
    // An interrupt returns to wherever it happened to strike, which is no reason to start a block there.
    const jumped = cpu.pc !== pc + 1 && cpu.pc !== pc + 2;
    if (jumped && cpu.progMem[pc] !== RETI) marks[cpu.pc] |= Mark.entry;
    this.miss(cpu, pc);
  }

  private wantEntry(cpu: Core, pc: number): void {
    if (this.machine?.blocks[pc] !== 0 || this.marks[pc] & Mark.entryTried) return;
    this.marks[pc] |= Mark.entry;
    this.miss(cpu, pc);
  }

  private miss(cpu: Core, pc: number): void {
    const page = pc >> PAGE_SHIFT;
    if (--this.warmUp === 0) this.checkPace();
    if (++this.misses[page] < this.missLimits[page] || this.warmUp > 0) return;
    this.misses[page] = 0;
    this.missLimits[page] = Math.max(this.patience.again, 2 * this.missLimits[page]);
    this.translate(cpu, page);
  }

  /** Firmware that only wakes for a keypress gains nothing, and the first translation would delay a reply. */
  private checkPace(): void {
    const nowMs = performance.now();
    if (nowMs - this.warmUpStartMs > WARM_UP_WITHIN_MS) this.warmUp = this.patience.warmUp;
    this.warmUpStartMs = nowMs;
  }

  private translate(cpu: Core, page: number): void {
    try {
      this.machine ??= new Machine(cpu);
    } catch {
      // WebAssembly is missing, or forbidden. The interpreter carries on alone.
      this.warmUp = Number.POSITIVE_INFINITY;
      return;
    }
    const { marks, runs, jumps } = this;
    const instructions = new Map<number, Instruction>();
    for (let pc = page * PAGE_WORDS; pc < (page + 1) * PAGE_WORDS; pc++) {
      // What has run just once is mostly start-up code.
      if (runs[pc] < 2) continue;
      marks[pc] |= Mark.covered | (marks[pc] & Mark.entry ? Mark.entryTried : 0);
      const instruction = lower(cpu, pc, (marks[pc] & Mark.unusual) !== 0);
      if (instruction) instructions.set(pc, instruction);
    }
    const blocks = findBlocks(instructions, {
      isEntry: (pc) => (marks[pc] & Mark.entry) !== 0,
      usuallyBranches: (pc) => 2 * jumps[pc] > runs[pc],
      isHot: (pc) => runs[pc] >= HOT_RUNS,
    });
    const module = emitPage(blocks, flagOutlooks(instructions));
    this.machine.install(
      page,
      module,
      blocks.map(({ path }) => path[0].pc),
    );
  }
}
