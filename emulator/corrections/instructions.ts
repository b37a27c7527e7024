import * as avr8js from 'avr8js';
import { FIRST_IO, FLASH_WORDS, Flag, RAMEND, RAMSTART, SPH, SPL, SREG } from '../atmega328p.ts';
import type { Core } from '../core.ts';
import { decode } from '../opcodes.ts';

type Execute = (cpu: Core) => void;

/** Bound once: some module loaders turn each use of an import into a getter call. */
const stock: Execute = avr8js.avrInstruction;

/** The corrected form of each opcode met so far. */
const executors = new Array<Execute | undefined>(0x10000).fill(undefined);

/** Runs one instruction on avr8js's interpreter, corrected. */
export function step(cpu: Core): void {
  const { pc } = cpu;
  const opcode = cpu.progMem[pc];
  const interruptsWereOn = cpu.data[SREG] & Flag.I;
  executors[opcode] ??= executorFor(opcode);
  executors[opcode](cpu);
  // A relative jump backwards from the first words wraps round; avr8js leaves it negative.
  cpu.pc &= FLASH_WORDS - 1;
  if (!interruptsWereOn && cpu.data[SREG] & Flag.I) cpu.holdInterrupts();
  cpu.checkDestination(pc);
}

function executorFor(opcode: number): Execute {
  const decoded = decode(opcode);
  if (!decoded) return (cpu) => cpu.fail({ kind: 'undefined-opcode', address: cpu.pc * 2, opcode });
  const { d, r, K, A } = decoded.fields;
  const register = (cpu: Core): number => cpu.data[r];
  const constant = (): number => K;
  switch (decoded.mnemonic) {
    case 'ADD':
      return arithmetic(d, register, +1, false);
    case 'ADC':
      return arithmetic(d, register, +1, true);
    case 'SUB':
    case 'CP':
      return arithmetic(d, register, -1, false);
    case 'SBC':
    case 'CPC':
      return arithmetic(d, register, -1, true);
    case 'SUBI':
    case 'CPI':
      return arithmetic(16 + d, constant, -1, false);
    case 'SBCI':
      return arithmetic(16 + d, constant, -1, true);
    case 'NEG':
      return (cpu) => negate(cpu, d);
    case 'SBIW':
      return subtractWord;
    case 'FMULSU':
      return multiplyFractions;
    case 'CBI':
      return clearIoBit;
    case 'PUSH':
    case 'CALL':
    case 'RCALL':
    case 'ICALL':
      return pushing;
    case 'POP':
      return popping(1);
    case 'RET':
    case 'RETI':
      return popping(2);
    case 'OUT':
      return A + FIRST_IO === SPL ? moveStack : stock;
    case 'RJMP':
    case 'JMP':
      return jump;
    case 'SLEEP':
      return (cpu) => {
        stock(cpu);
        cpu.sleep();
      };
    case 'SPM':
      return (cpu) => {
        cpu.onStoreProgramMemory();
        stock(cpu);
      };
    default:
      return stock;
  }
}

function setFlag(cpu: Core, flag: number, on: boolean | number): void {
  cpu.data[SREG] = on ? cpu.data[SREG] | flag : cpu.data[SREG] & ~flag;
}

function arithmetic(d: number, operand: (cpu: Core) => number, sign: 1 | -1, withCarry: boolean): Execute {
  return (cpu) => {
    const before = cpu.data[SREG];
    const left = cpu.data[d];
    const right = operand(cpu);
    const result = (left + sign * (right + (withCarry ? before & Flag.C : 0))) & 0xff;
    stock(cpu);
    setFlag(cpu, Flag.H, (left ^ right ^ result) & 0x10);
    if (withCarry && sign < 0) setFlag(cpu, Flag.Z, result === 0 && before & Flag.Z);
  };
}

function negate(cpu: Core, d: number): void {
  const operand = cpu.data[d];
  stock(cpu);
  setFlag(cpu, Flag.H, operand & 0x0f);
  if (operand === 0x80) cpu.data[SREG] ^= Flag.V | Flag.S;
}

function subtractWord(cpu: Core): void {
  const halfCarry = cpu.data[SREG] & Flag.H;
  stock(cpu);
  setFlag(cpu, Flag.H, halfCarry);
}

function multiplyFractions(cpu: Core): void {
  stock(cpu);
  cpu.data[SREG] ^= Flag.Z;
}

function clearIoBit(cpu: Core): void {
  stock(cpu);
  cpu.cycles++;
}

function pushing(cpu: Core): void {
  const { pc } = cpu;
  stock(cpu);
  cpu.checkStack(pc);
}

function popping(bytes: number): Execute {
  return (cpu) => {
    if (cpu.SP + bytes > RAMEND) cpu.fail({ kind: 'stack-underflow', address: cpu.pc * 2 });
    else stock(cpu);
  };
}

/** Whether the write to SPL at `pc` completes a move of the stack as GCC makes it: SPH first. */
export function endsFrameMove(flash: Uint16Array, pc: number): boolean {
  return [1, 2].some((back) => {
    const earlier = decode(flash[pc - back]);
    return earlier?.mnemonic === 'OUT' && earlier.fields.A + FIRST_IO === SPH;
  });
}

function moveStack(cpu: Core): void {
  const { pc } = cpu;
  stock(cpu);
  // Any other write is a scheduler switching to a task's stack, which may well lie among the variables.
  if (endsFrameMove(cpu.progMem, pc)) cpu.checkStack(pc);
  else cpu.stackFloor = RAMSTART;
}

function jump(cpu: Core): void {
  const { pc } = cpu;
  stock(cpu);
  if (cpu.pc === pc && !cpu.interruptsEnabled) cpu.activity = 'stuck';
}
