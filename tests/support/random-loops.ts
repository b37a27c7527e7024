/** What the programs in random-shapes.ts are built from: counted loops, a running sum, and a handler. */
import {
  add,
  assemble,
  BRNE,
  branch,
  CLKPR,
  dec,
  inc,
  input,
  Label,
  ldi,
  lds,
  mov,
  NOP,
  output,
  poke,
  pop,
  push,
  RETI,
  rjmp,
  SEI,
  SREG,
  sts,
  swap,
  TIMERS,
} from './machine-code.ts';
import { RandomCode } from './random-code.ts';

/** In SRAM. The handler sets FLAG and counts in TICKS, and the main loop counts in ROUNDS. */
export const [FLAG, TICKS, ROUNDS, HANDLER_SUM, SCRATCH] = [0x100, 0x101, 0x102, 0x103, 0x110];
/** `work` leaves these registers alone. The counters are by depth of nesting. */
const [COUNTERS, SUM] = [[12, 13, 14], 15];
const VECTORS = 26;

const increment = (address) => [lds(16, address), inc(16), sts(address, 16)];

export class RandomLoops extends RandomCode {
  private readonly routines = [];

  /** Arithmetic on any other register. */
  work = (most: number) =>
    this.times(this.below(most + 1), () => {
      for (;;) {
        const word = this.arithmetic();
        if (((word >> 4) & 0x1c) !== 12 && (word & 0xffe0) !== 0x0160) return word;
      }
    });

  /** One of the functions' results. */
  any = (...makers) => this.oneOf(...makers)();

  /** Folds a register into the sum, so that a wrong value still shows at the next comparison. */
  note = (r: number) => [swap(SUM), add(SUM, r)];
  noteRead = (address: number) => [address < 0x60 ? input(16, address) : lds(16, address), this.note(16)];

  /** 0 turns are 256. */
  repeat(depth: number, turns: number, body) {
    const [top, counter] = [new Label(), COUNTERS[depth]];
    return [ldi(16, turns), mov(counter, 16), top, body, dec(counter), branch(BRNE, top)];
  }

  /** Puts code after the main loop. */
  routine(code, entry = new Label()): Label {
    this.routines.push(entry, code);
    return entry;
  }

  /** Starts a timer in normal mode, with its overflow interrupt on or off. */
  startTimer = ({ TCCRB, TIMSK }, clockSelect: number, interrupts: number) => [
    poke(TIMSK, interrupts),
    poke(TCCRB, clockSelect),
  ];

  prescale = () => [poke(CLKPR, 0x80), poke(CLKPR, this.below(3))];

  /** Every vector leads to one handler, which sums the flags that it interrupted and the time, and then does `extra`. */
  finish(start, main, extra = []): Uint8Array {
    const [reset, loop, handler] = [new Label(), new Label(), new Label()];
    const sum = [lds(17, HANDLER_SUM), swap(17), add(17, 16), lds(16, TIMERS[1].TCNT), add(17, 16)];
    return assemble([
      Array.from({ length: VECTORS }, (_, vector) => [rjmp(vector ? handler : reset), NOP]),
      [reset, start, SEI],
      [loop, main, increment(ROUNDS), rjmp(loop)],
      [handler, push(17), push(16), input(16, SREG), push(16), sum, sts(HANDLER_SUM, 17)],
      [increment(TICKS), poke(FLAG, 1), extra, pop(16), output(SREG, 16), pop(16), pop(17), RETI],
      this.routines,
    ]);
  }
}
