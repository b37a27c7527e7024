import { FIRST_IO, FLASH_WORDS, RAMSTART, SREG } from '../atmega328p.ts';
import type { Core } from '../core.ts';
import { emitDispatcher } from './emit.ts';
import { Cell, MEMORY_PAGES, PAGE_SHIFT, PAGE_WORDS } from './layout.ts';

/** Keeps the count of cycles left within 32 bits. */
const LONGEST_RUN_CYCLES = 2 ** 29;
const INTERRUPT_FLAG_CELL = Cell.flags + 7;
const FLAG_WORD = Cell.flags >> 2;

/** From four bits to a word with one in each byte, and back, by one multiplication. */
const spread = (bits: number): number => (bits * 0x00204081) & 0x01010101;
const gather = (word: number): number => Math.imul(word, 0x01020408) >>> 24;

/** Where translated code runs: the WebAssembly memory, the table of pages, and the calls back to peripherals. */
export class Machine {
  private readonly memory = new WebAssembly.Memory({ initial: MEMORY_PAGES, maximum: MEMORY_PAGES });
  private readonly pages = new WebAssembly.Table({ element: 'anyfunc', initial: FLASH_WORDS >> PAGE_SHIFT });
  private readonly bytes = new Uint8Array(this.memory.buffer);
  private readonly words = new Int32Array(this.memory.buffer);
  /** For each word of flash, the block that starts there, or 0. */
  readonly blocks = new Uint16Array(this.memory.buffer, Cell.blocks, FLASH_WORDS);

  private readonly dispatch: (pc: number) => number;
  private untilCycle = 0;
  /** The cycle that the count of cycles left runs down to. */
  private deadline = 0;

  /** Throws where WebAssembly is missing or forbidden. */
  constructor(private cpu: Core) {
    this.dispatch = this.instantiate(emitDispatcher());
    this.adopt(cpu);
    this.copyFlash();
  }

  /** The instruction that last led out of translated code. */
  get lastPc(): number {
    return this.words[Cell.lastPc >> 2];
  }

  copyFlash(): void {
    this.bytes.set(this.cpu.progBytes, Cell.flash);
  }

  install(page: number, module: Uint8Array<ArrayBuffer>, blockStarts: number[]): void {
    this.pages.set(page, this.instantiate(module));
    this.remove(page);
    for (const [index, pc] of blockStarts.entries()) this.blocks[pc] = index + 1;
  }

  remove(page: number): void {
    this.blocks.fill(0, page * PAGE_WORDS, (page + 1) * PAGE_WORDS);
  }

  /** Runs translated code from `cpu.pc`. Returns the address that it reached, with any reason for stopping added. */
  run(cpu: Core, untilCycle: number): number {
    if (cpu !== this.cpu) this.adopt(cpu);
    const { bytes, words } = this;
    const sreg = bytes[SREG];
    words[FLAG_WORD] = spread(sreg & 0x0f);
    words[FLAG_WORD + 1] = spread(sreg >> 4);
    words[Cell.stackFloor >> 2] = cpu.stackFloor;
    this.untilCycle = untilCycle;
    words[Cell.cyclesLeft >> 2] = this.setDeadline();

    const result = this.dispatch(cpu.pc);

    cpu.cycles = this.deadline - words[Cell.cyclesLeft >> 2];
    bytes[SREG] = gather(words[FLAG_WORD]) | (gather(words[FLAG_WORD + 1]) << 4);
    return result;
  }

  /** Moves a chip's data space into the WebAssembly memory, where avr8js goes on using it. */
  private adopt(cpu: Core): void {
    const { buffer } = this.memory;
    const { length } = cpu.data;
    this.bytes.set(cpu.data);
    Object.assign(cpu, {
      data: new Uint8Array(buffer, 0, length),
      data16: new Uint16Array(buffer, 0, length / 2),
      dataView: new DataView(buffer, 0, length),
    });
    for (let address = FIRST_IO; address < RAMSTART; address++) {
      this.bytes[Cell.plainReads + address] = Number(address !== SREG && !(address in cpu.readHooks));
    }
    this.cpu = cpu;
  }

  /** Returns the cycles left before the chip has something to do between two instructions. */
  private setDeadline(): number {
    const { cpu, bytes } = this;
    const pending = cpu.nextInterrupt >= 0;
    bytes[Cell.interruptPending] = pending ? 1 : 0;
    const mustStop = cpu.pauseRequested || (pending && bytes[INTERRUPT_FLAG_CELL] === 1);
    const left = mustStop
      ? 0
      : Math.min(this.untilCycle - cpu.cycles, cpu.nextEventCycle - cpu.cycles, LONGEST_RUN_CYCLES) | 0;
    this.deadline = cpu.cycles + left;
    return left;
  }

  private readonly readIo = (address: number, register: number, _: number, cyclesLeft: number): number => {
    this.cpu.cycles = this.deadline - cyclesLeft;
    this.bytes[register] = this.cpu.readData(address);
    return this.setDeadline();
  };

  private readonly writeIo = (address: number, value: number, mask: number, cyclesLeft: number): number => {
    this.cpu.cycles = this.deadline - cyclesLeft;
    this.cpu.writeData(address, value, mask);
    return this.setDeadline();
  };

  private readonly resetWatchdog = (_a: number, _b: number, _c: number, cyclesLeft: number): number => {
    this.cpu.cycles = this.deadline - cyclesLeft;
    this.cpu.onWatchdogReset();
    return this.setDeadline();
  };

  private instantiate(module: Uint8Array<ArrayBuffer>): (argument: number) => number {
    const { memory, pages, readIo, writeIo, resetWatchdog } = this;
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module), {
      chip: { memory, pages, readIo, writeIo, resetWatchdog },
    });
    return exports.run as (argument: number) => number;
  }
}
