/** Seeded machine code that no compiler would write. */
import {
  brne,
  CLI,
  call,
  ICALL,
  IJMP,
  input,
  jmp,
  ldi,
  lds,
  output,
  poke,
  pop,
  push,
  RET,
  RETI,
  SEI,
  SLEEP,
  SMCR,
  SPH,
  SPL,
  SPM,
  SPMCSR,
  SREG,
  setPair,
  sts,
  TIMERS,
  WDR,
} from './machine-code.ts';
import { RandomCode } from './random-code.ts';

/** Of the ports, the pin interrupts, SPI, the comparator, the ADC and the USART's format. */
const PERIPHERAL_REGISTERS = [
  0x24, 0x27, 0x28, 0x2a, 0x2b, 0x43, 0x4c, 0x4d, 0x50, 0x68, 0x6b, 0x6d, 0x7b, 0x7c, 0x7e, 0xc2,
];

/** Word addresses. The routines straddle the boundary between two translated pages. */
const [MAIN, ROUTINES, ROUTINE_WORDS, REWRITTEN, BOOT] = [0x40, 0x6c0, 0xa0, 0x1000, 0x3f00];

/** Everything at once: arithmetic, memory, peripherals, interrupts, stack tricks and self-programming. */
export function chaosProgram(seed: number) {
  const w = new RandomCode(seed);
  const flash = new Uint16Array(0x4000).fill(0xffff);
  const register = () => w.below(32);
  const routine = (index: number) => ROUTINES + index * ROUTINE_WORDS;
  const address = () =>
    w.below(12) > 0
      ? 0x100 + w.below(0x300)
      : w.oneOf(
          w.below(0x20),
          0x25,
          0x3e,
          0x46,
          0xc0,
          0xc6,
          0xff,
          w.below(8) > 0 ? 0x8ff : w.oneOf(0x900, 0xffff),
        );

  const memoryAccess = () => {
    const [low, modes] = w.oneOf(
      [26, [0x900c, 0x900d, 0x900e]],
      [28, [0x9009, 0x900a, 0x800b]],
      [30, [0x9001, 0x9002, 0x8001]],
    );
    return [...setPair(low, address()), w.oneOf(...modes) | w.oneOf(0, 0x200) | (register() << 4)];
  };
  const skip = () =>
    w.oneOf(
      0x1000 | w.below(0x400),
      0xfc00 | (w.below(64) << 4) | w.below(8),
      w.oneOf(0x9900, 0x9b00) | w.below(0x100),
    );
  const simple = [
    ...Array(10).fill(() => [w.arithmetic()]),
    ...Array(3).fill(() => [0xf010 | w.oneOf(0, 0x400) | w.below(8), w.arithmetic(), w.arithmetic()]),
    () => [skip(), ...w.oneOf([w.arithmetic()], lds(register(), address()), sts(address(), register()))],
    memoryAccess,
    memoryAccess,
    () => [
      ...setPair(30, w.oneOf(w.below(0x200), 0x8000)),
      w.oneOf(0x95c8, 0x9004 | (register() << 4), 0x9005 | (register() << 4)),
    ],
    () => [push(register()), w.arithmetic(), pop(register())],
    () => [input(register(), w.oneOf(SREG, SPL, SPH, 0x23, 0x29, 0x35, 0x46))],
    () => [w.oneOf(0x9800, 0x9a00) | (w.oneOf(3, 4, 5, 0x15, 0x1e) << 3) | w.below(8)],
  ];
  const straight = (count: number) => w.times(count, () => w.oneOf(...simple)());

  const tricks = [
    () => [...w.oneOf(call(routine(w.below(4))), call(REWRITTEN))],
    () => [...setPair(30, routine(w.below(4))), ICALL],
    // A return to an address that was pushed by hand.
    () => [0xd001, 0xc005, ...setPair(16, routine(w.below(4))), push(16), push(17), RET],
    () => [0xd001, 0xc003, ...setPair(30, routine(w.below(4))), IJMP],
    // A frame, as GCC makes and drops one.
    () =>
      [0x9720, 0x9620].flatMap((move) => [
        input(28, SPL),
        input(29, SPH),
        move | 9,
        input(0, SREG),
        CLI,
        output(SPH, 29),
        output(SREG, 0),
        output(SPL, 28),
      ]),
    () => [
      ...poke(0x400, 2 + w.below(20)),
      ...lds(16, 0x400),
      0x950a,
      ...sts(0x400, 16),
      w.oneOf(0, 0x9408),
      brne(-7),
    ],
    () => [w.oneOf(SEI, SEI, CLI, WDR, output(SREG, register()))],
    () => w.timerAccess(w.oneOf(...TIMERS), 0x500),
    () => w.oneOf(sts(0xc6, register()), lds(register(), 0xc6), poke(0x7a, 0xc9), poke(0x3f, 1)),
    // Any other peripheral, a transfer on a bus, any register read, and the clocks.
    () => poke(w.oneOf(...PERIPHERAL_REGISTERS), w.byte()),
    () =>
      w.oneOf(
        [...poke(0x4c, 0x50 | w.below(16)), ...sts(0x4e, register())],
        poke(0xbc, w.oneOf(0xa4, 0x84, 0x94)),
      ),
    () => lds(register(), 0x20 + w.below(0xa8)),
    () =>
      w.oneOf(
        [...poke(0x61, 0x80), ...poke(0x61, w.oneOf(0, 0, 1))],
        poke(0x64, w.oneOf(0, 0, w.byte())),
        [],
        [],
      ),
    () => w.oneOf([...poke(SMCR, 1), SEI, SLEEP], call(BOOT), call(BOOT), []),
  ];
  const accidents = [
    [pop(0)],
    [push(0)],
    [IJMP],
    jmp(0x2000),
    [0x0001],
    [output(SPL, 5)],
    [CLI, 0xcfff],
    poke(0x60, 8),
    [0xdfff],
  ];
  const rareAccident = (words) => [
    ...lds(16, 0x401),
    0x5f0f,
    ...sts(0x401, 16),
    0x700f,
    brne(words.length),
    ...words,
  ];

  for (let i = 0; i < 4; i++)
    flash.set([...straight(12), ...(i < 3 ? call(routine(i + 1)) : []), RET], routine(i));
  for (let i = 4; i < 7; i++)
    flash.set(
      [
        push(0),
        input(0, SREG),
        push(0),
        ...straight(3),
        ...lds(0, 0xc6),
        pop(0),
        output(SREG, 0),
        pop(0),
        RETI,
      ],
      routine(i),
    );
  flash.set([0x5013, RET], REWRITTEN);

  // Rewrites that page as `subi r17, K` and `ret`, with whatever K is in r5.
  const spm = (command) => [...poke(SPMCSR, command), SPM, input(16, SPMCSR), 0xfd00, 0xcffd];
  const fill = (word) => [...setPair(30, 2 * (REWRITTEN + word)), ...spm(1)];
  const firstWord = [0x2d05, 0x700f, 0x6100, 0x2e00, ldi(16, 0x50), 0x2e10];
  const rewrite = [
    CLI,
    ...firstWord,
    ...fill(0),
    ...setPair(16, RET),
    0x0108,
    ...fill(1),
    ...spm(3),
    ...spm(5),
    ...spm(0x11),
    SEI,
  ];
  flash.set([...rareAccident(rewrite), RET], BOOT);

  const timers = TIMERS.flatMap((timer) => [
    ...w.timerSetUp(timer, w.oneOf(0, 1, 3)),
    ...poke(timer.TCCRB, w.oneOf(2, 3)),
  ]);
  const start = [
    ...poke(0x54, 0),
    ...poke(0x60, 0x18),
    ...poke(0x60, 0),
    ...poke(0xc4, 9),
    ...poke(0xc1, 0x98),
    ...poke(0x69, 5),
    ...poke(0x3d, 3),
    ...timers,
    ...poke(0x6e, 1),
    SEI,
  ];
  const main = [
    ...w.times(40, () => [...straight(4), ...w.oneOf(...tricks)()]),
    ...rareAccident(w.oneOf(...accidents)),
  ];
  flash.set([...jmp(MAIN), ...w.times(25, () => jmp(routine(4 + w.below(3))))]);
  flash.set([...start, ...main, ...jmp(MAIN + start.length)], MAIN);
  return new Uint8Array(flash.buffer);
}
