import { type Fault, RAMEND, RAMSTART } from '../../emulator/index.ts';
import { hex } from '../text.ts';
import type { Firmware } from './board.ts';

export function describeFault(fault: Fault, firmware: Firmware): string {
  const inside = firmware.functions?.find(({ start, end }) => start <= fault.address && fault.address < end);
  return `The firmware crashed at ${hex(fault.address)}${inside ? ` in ${inside.name}` : ''}: ${cause(fault)}.`;
}

function cause(fault: Fault): string {
  switch (fault.kind) {
    case 'stack-overflow': {
      const { stackPointer, stackFloor } = fault;
      const inVariables = stackFloor > RAMSTART && stackPointer <= RAMEND;
      const where = inVariables ? `into the sketch's variables, which end at ${hex(stackFloor)}` : 'off SRAM';
      return `stack overflow. The stack ran ${where} (SP is ${hex(stackPointer)})`;
    }
    case 'stack-underflow':
      return 'stack underflow. A return or a pop found the stack empty';
    case 'erased-flash':
      return `it jumped into erased flash, at ${hex(fault.target)}`;
    case 'undefined-opcode':
      return `undefined opcode ${hex(fault.opcode)}, which the ATmega328P does not have`;
  }
}
