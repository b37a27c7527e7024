// Each loop leans on one way in which a region spares the peripherals a call, and on what must end it.
import { expect, test } from 'vitest';
import { interpreter } from '../../emulator/index.ts';
import { eagerEngine, lockstep } from '../support/lockstep.ts';
import {
  DDRB,
  DDRC,
  inc,
  input,
  ldi,
  lds,
  loadZ,
  NOP,
  output,
  PINB,
  PINC,
  PORTC,
  PRR,
  poke,
  sbi,
  sbis,
  setPair,
  storeZ,
  sts,
  subi,
  TIMERS,
} from '../support/machine-code.ts';
import { RandomLoops } from '../support/random-loops.ts';

const [, TIMER1, TIMER2] = TIMERS;
const [DIDR0, MCUCR] = [0x7e, 0x55];
const [PUD, PRTIM1, PRTIM2] = [0x10, 0x08, 0x40];
const LSR_R16 = 0x9506;

const toggle = [subi(17, 0xff), output(PORTC, 17)];
const readWord = (w, address) => [w.noteRead(address), w.noteRead(address + 1)];
const often = (w, body) => w.repeat(0, 40, body);
const nextValue = subi(17, 37);
const writeWord = (address) => [nextValue, ldi(18, 1), sts(address + 1, 18), sts(address, 17)];
/** Fast PWM on pins 9 and 11. Timer1's has nine bits. */
const pwm = [
  poke(DDRB, 0x0a),
  poke(TIMER1.TCCRA, 0x82),
  poke(TIMER1.TCCRB, 0x09),
  poke(TIMER2.TCCRA, 0x83),
  poke(TIMER2.TCCRB, 1),
];
const seePwm = (w) => w.repeat(1, 90, w.noteRead(PINB));

/** What each does at the start, and then in every turn. */
const LOOPS = {
  'outputs read back': (w) => [poke(DDRC, 0x3f), often(w, [toggle, NOP, w.noteRead(PINC)])],
  'outputs read back at once': (w) => [
    poke(DDRC, 0x3f),
    often(w, [
      NOP,
      input(18, PINC),
      toggle,
      w.noteRead(PINC),
      NOP,
      input(18, PINC),
      sbi(PINC, 0),
      sbis(PINC, 0),
      inc(15),
    ]),
  ],
  'outputs read back through a pointer': (w) => [
    poke(DDRC, 0x3f),
    often(w, [inc(17), setPair(30, PORTC), storeZ(17), ldi(30, PINC), loadZ(16), w.note(16)]),
  ],
  'pull-ups read back, and outputs with no input buffer': (w) => [
    [poke(DDRC, 0x05), poke(DIDR0, 0x01)],
    often(w, [toggle, NOP, w.noteRead(PINC)]),
  ],
  'an output that is read back, and then becomes an input': (w) => [
    [],
    [
      poke(DDRC, 0x01),
      NOP,
      w.noteRead(PINC),
      poke(DDRC, 0),
      poke(MCUCR, PUD),
      often(w, [sbi(PINC, 0), NOP, w.noteRead(PINC)]),
    ],
  ],
  'a 16-bit count': (w) => [
    poke(TIMER1.TCCRB, 1),
    often(w, [readWord(w, TIMER1.TCNT), lds(16, TIMER1.TCNT), LSR_R16, w.note(16)]),
  ],
  'a 16-bit count, and TEMP by other ways': (w) => [
    poke(TIMER1.TCCRB, 2),
    often(w, [
      w.noteRead(TIMER1.TCNT),
      w.noteRead(TIMER1.ICR + 1),
      inc(17),
      sts(TIMER1.OCRB + 1, 17),
      w.noteRead(TIMER1.TCNT + 1),
    ]),
  ],
  'compare values': (w) => [
    pwm,
    [
      often(w, [
        writeWord(TIMER1.OCRA),
        sts(TIMER2.OCRA, 17),
        readWord(w, TIMER1.OCRA),
        w.noteRead(TIMER2.OCRA),
      ]),
      seePwm(w),
    ],
  ],
  'compare values with the power off': (w) => [
    pwm,
    [
      [
        poke(TIMER1.TCNT + 1, 0),
        poke(PRR, PRTIM1 | PRTIM2),
        writeWord(TIMER1.OCRA),
        sts(TIMER2.OCRA, 17),
        poke(PRR, 0),
      ],
      [w.noteRead(TIMER1.TCNT + 1), readWord(w, TIMER1.OCRA), w.noteRead(TIMER2.OCRA), seePwm(w)],
    ],
  ],
};

test.each(Object.entries(LOOPS))('the engines agree on %s', (_, loop) => {
  const w = new RandomLoops(0);
  const [start, turn] = loop(w);
  const board = { flash: w.finish(start, turn), watchedPins: [] };
  const engine = eagerEngine();
  lockstep({ ...board, engine }, { ...board, engine: interpreter }, { cycles: 60_000 });
  expect(engine.work.translatedInstructions).toBeGreaterThan(0);
});
