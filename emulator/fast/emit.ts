/**
 * Writes a page of flash as one WebAssembly function, which takes the number of a block and returns the
 * address at which it stopped. Registers are read into locals once a block, and written straight
 * through to memory. Flags stay in locals until the block is left.
 */
import { SPL } from '../atmega328p.ts';
import { endsBlock } from './blocks.ts';
import { Cell, PAGE_SHIFT, Stop } from './layout.ts';
import { neededBefore, type Outlook } from './liveness.ts';
import {
  ALL_FLAGS,
  FIRST_FLAG,
  FIRST_TEMPORARY,
  flagBit,
  type Instruction,
  STACK_POINTER,
  type Step,
  VARIABLE_COUNT,
  type Value,
} from './steps.ts';
import { Code, Import, type Width } from './wasm.ts';

/** Locals. The variables of steps.ts follow them. */
const BLOCK = 0;
const PC = 1;
const CYCLES_LEFT = 2;
const VARIABLES = 3;

/** Calls one page after another, from the address that it is given, until one stops or has no such block. */
export function emitDispatcher(): Uint8Array<ArrayBuffer> {
  const [pc, block] = [0, 1];
  const code = new Code().open('block', 'done').open('loop', 'next');
  code.get(pc).constant(1).apply('<<').load(2, Cell.blocks).tee(block).isZero().goToIf('done');
  code.get(block).get(pc).constant(PAGE_SHIFT).apply('>>').callFromTable().tee(pc);
  code.constant(Stop.outOfCycles).apply('<').goToIf('next');
  return code.close().close().get(pc).toModule(1);
}

/** Blocks are numbered from 1, in the order given. */
export function emitPage(
  blocks: Instruction[][],
  outlookAt: (pc: number) => Outlook,
): Uint8Array<ArrayBuffer> {
  const numbers = new Map(blocks.map(([{ pc }], index) => [pc, index + 1]));
  const code = new Code().constant(0).load(4, Cell.cyclesLeft).set(CYCLES_LEFT);
  code.open('block', 'leave').open('loop', 'dispatch');
  // The code of block n follows the end of scope n, so a jump forwards is a branch out of that scope.
  for (let number = blocks.length; number > 0; number--) code.open('block', number);
  code.get(BLOCK).goToOneOf(['leave', ...numbers.values(), 'leave']);
  for (const block of blocks) new BlockWriter(code.close(), block, numbers, outlookAt).write();
  code.close().close();
  code.constant(0).get(CYCLES_LEFT).store(4, Cell.cyclesLeft);
  return code.get(PC).toModule(VARIABLES + VARIABLE_COUNT);
}

function homeOf(variable: number): [width: Width, address: number] {
  if (variable === STACK_POINTER) return [2, SPL];
  return [1, variable < FIRST_FLAG ? variable : Cell.flags + variable - FIRST_FLAG];
}

class BlockWriter {
  private readonly inLocal = new Set<number>();
  private unsavedFlags = 0;
  /** Cycles from the start of the block to the start of the current instruction. */
  private elapsed = 0;

  constructor(
    private readonly code: Code,
    private readonly block: Instruction[],
    private readonly numbers: Map<number, number>,
    private readonly outlookAt: (pc: number) => Outlook,
  ) {}

  write(): void {
    const { code, block } = this;
    const last = block[block.length - 1];
    const repeats = block.some(({ steps }) => steps.some((step) => 'to' in step && step.to === block[0].pc));
    code.open(repeats ? 'loop' : 'block', 'repeat');
    code.get(CYCLES_LEFT).constant(this.cyclesNeeded()).apply('<= signed').open('if');
    this.leave(block[0].pc + Stop.outOfCycles);
    code.close();

    for (const instruction of block) {
      for (const step of this.stepsThatMatter(instruction)) this.step(step, instruction);
      this.elapsed += instruction.cycles;
    }
    if (last.steps.at(-1)?.kind !== 'jump') this.goTo(last.next, last, 0);
    code.close();
  }

  /** The longest way out, and on until the flags that it leaves stale have been overwritten. */
  private cyclesNeeded(): number {
    let elapsed = 0;
    let longest = 0;
    for (const instruction of this.block) {
      elapsed += instruction.cycles;
      longest = Math.max(
        longest,
        elapsed + (endsBlock(instruction) ? 0 : this.outlookAt(instruction.next).cycles),
      );
      for (const step of instruction.steps) {
        if (!('to' in step) || typeof step.to !== 'number') continue;
        longest = Math.max(
          longest,
          elapsed + (step.kind === 'branch' ? step.extraCycles : 0) + this.outlookAt(step.to).cycles,
        );
      }
    }
    return longest;
  }

  private stepsThatMatter({ steps, next }: Instruction): Step[] {
    const kept: Step[] = [];
    let { needed } = this.outlookAt(next);
    for (const step of steps.toReversed()) {
      if (step.kind !== 'set' || !(flagBit(step.variable) & ~needed)) kept.unshift(step);
      needed = neededBefore(step, needed, this.outlookAt);
    }
    return kept;
  }

  private step(step: Step, instruction: Instruction): void {
    const { code } = this;
    switch (step.kind) {
      case 'set':
        this.set(step.variable, step.value);
        break;
      case 'store':
        this.push(step.address).push(step.value);
        code.store(1, 0);
        break;
      case 'require':
        this.require(step.anyOf, instruction.pc);
        break;
      case 'read-io':
        this.callHook(Import.readIo, step.atCycle, [step.address, step.register, 0]);
        break;
      case 'write-io':
        this.callHook(Import.writeIo, 0, [step.address, step.value, step.mask]);
        break;
      case 'jump':
        this.goTo(step.to, instruction, instruction.cycles);
        break;
      case 'branch':
        this.push(step.condition);
        code.open('if');
        this.goTo(step.to, instruction, instruction.cycles + step.extraCycles);
        code.close();
    }
  }

  private push(value: Value): this {
    const { code } = this;
    if (typeof value === 'number') {
      code.constant(value);
    } else if (value.kind === 'operation') {
      this.push(value.left).push(value.right);
      code.apply(value.operator);
    } else if (value.kind === 'memory') {
      this.push(value.index);
      code.load(value.bytes, value.base);
    } else if (this.inLocal.has(value.variable)) {
      code.get(VARIABLES + value.variable);
    } else {
      code
        .constant(0)
        .load(...homeOf(value.variable))
        .tee(VARIABLES + value.variable);
      this.inLocal.add(value.variable);
    }
    return this;
  }

  private set(variable: number, value: Value): void {
    this.push(value).code.set(VARIABLES + variable);
    this.inLocal.add(variable);
    this.unsavedFlags |= flagBit(variable);
    if (!flagBit(variable) && variable < FIRST_TEMPORARY) this.save(variable);
  }

  private save(variable: number): void {
    this.code
      .constant(0)
      .get(VARIABLES + variable)
      .store(...homeOf(variable));
  }

  private saveFlags(wanted: number): void {
    for (let flag = FIRST_FLAG; flag < STACK_POINTER; flag++) {
      if (flagBit(flag) & this.unsavedFlags & wanted) this.save(flag);
    }
  }

  /** Only the first condition is always evaluated, so the others may use no variable that it does not. */
  private require(anyOf: Value[], pc: number): void {
    for (const condition of anyOf) this.push(condition).code.isZero().open('if');
    this.saveFlags(ALL_FLAGS);
    this.spend(this.elapsed);
    this.leave(pc + Stop.unusual);
    for (const _ of anyOf) this.code.close();
  }

  private callHook(hook: number, atCycle: number, args: Value[]): void {
    this.saveFlags(ALL_FLAGS);
    this.unsavedFlags = 0;
    for (const argument of args) this.push(argument);
    this.code
      .get(CYCLES_LEFT)
      .constant(this.elapsed + atCycle)
      .apply('-')
      .call(hook)
      .set(CYCLES_LEFT);
    // From here on, time is counted from the moment of the call.
    this.elapsed = -atCycle;
  }

  private goTo(to: Value, from: Instruction, cycles: number): void {
    const { code } = this;
    const [start] = this.block;
    this.saveFlags(typeof to === 'number' ? this.outlookAt(to).needed : ALL_FLAGS);
    this.spend(this.elapsed + cycles);
    const number = typeof to === 'number' ? this.numbers.get(to) : undefined;
    if (number !== undefined) {
      if (to === start.pc) code.goTo('repeat');
      else if (Number(to) > start.pc) code.goTo(number);
      else code.constant(number).set(BLOCK).goTo('dispatch');
      return;
    }
    code.constant(0).constant(from.pc).store(2, Cell.lastPc);
    this.push(to).code.set(PC);
    if (typeof to !== 'number') {
      code.get(PC).constant(1).apply('<<').load(2, Cell.blocks).set(BLOCK);
      code
        .get(PC)
        .constant(PAGE_SHIFT)
        .apply('>>')
        .constant(start.pc >> PAGE_SHIFT)
        .apply('==')
        .goToIf('dispatch');
    }
    code.goTo('leave');
  }

  private spend(cycles: number): void {
    if (cycles !== 0) this.code.get(CYCLES_LEFT).constant(cycles).apply('-').set(CYCLES_LEFT);
  }

  private leave(result: number): void {
    this.code.constant(result).set(PC).goTo('leave');
  }
}
