/**
 * Where avr8js 0.21.1 differs from the ATmega328P, and what corrects it.
 *
 * corrections/instructions.ts
 *   H comes from bit 0, not bit 3, in every add, subtract and compare.
 *   SBIW clobbers H. NEG of 0x80 misses V and S. FMULSU inverts Z.
 *   SBC, SBCI and CPC lose Z when the borrow wraps. CBI takes 1 cycle, not 2.
 *   An interrupt is taken at once after SEI, RETI or a write to SREG, not one instruction later.
 *   SLEEP and undefined opcodes do nothing, and a stack that leaves SRAM makes `pc` NaN.
 * core.ts
 *   Entering an interrupt takes 2 cycles, not 4. SRAM is 8 KB. Only one due event runs per instruction.
 * corrections/usart.ts
 *   Writing UCSR0B cancels a pending receive interrupt, and writing UCSR0A clears RXC and UDRE: both
 *   lose bytes. There is no receive FIFO, no overrun flag and no transmit buffer.
 * corrections/watchdog.ts
 *   A timeout resets only the program counter, and the watchdog does not stay armed afterwards.
 *   Shortening the period has no effect until the old one ends.
 * corrections/registers.ts
 *   Clearing one timer flag clears the others. PCMSK is taken for PCICR. ADIF cannot be cleared, and
 *   the ADC has no free-running mode. Any write to EECR ends the EEPROM's busy time.
 *   Fast PWM stays high for a compare value of 0, and dips for one of TOP. INT0 and INT1 miss an edge
 *   while they are masked. ADC noise reduction sleep starts no conversion.
 * corrections/buses.ts
 *   I2C transfers take no time, and TWINT is set at reset and after a STOP. SPIF survives a read of SPDR.
 * self-programming.ts
 *   SPM does nothing.
 * pins.ts
 *   A pull-up reads low, and a floating analog pin reads a constant 0.
 * uno.ts
 *   `cpu.reset()` keeps SREG and the I/O registers and strands the peripherals, so a reset builds a new chip.
 */
export { attachSpi, attachTwi } from './corrections/buses.ts';
export { endsFrameMove, step } from './corrections/instructions.ts';
export {
  correctAdc,
  correctEeprom,
  correctFastPwm,
  correctPinChange,
  correctTimerFlags,
  latchMaskedEdge,
} from './corrections/registers.ts';
export { Usart } from './corrections/usart.ts';
export { Watchdog } from './corrections/watchdog.ts';
