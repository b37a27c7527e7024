import { AVRUSART, usart0Config } from 'avr8js';
import { CLOCK_HZ } from '../atmega328p.ts';
import type { Core } from '../core.ts';
import type { AVRInterruptConfig } from '../internals.ts';
import type { SerialLine } from '../serial-line.ts';

const { UCSRA, UCSRB, UDR } = usart0Config;
const RXC = 0x80;
const TXC = 0x40;
const UDRE = 0x20;
const DOR = 0x08;
const UCSRA_WRITABLE = 0x03;
const RXEN = 0x10;
const TXEN = 0x08;

/** Two in the FIFO, and one more in the shift register until the next start bit overwrites it. */
const RECEIVE_CAPACITY = 3;
/** Marks a received frame that follows lost ones; DOR travels through the FIFO with it. */
const AFTER_OVERRUN = 0x100;

/** Each enable bit of UCSR0B lies where its flag does in UCSR0A. */
function interrupt(address: number, mask: number, constant: boolean): AVRInterruptConfig {
  return { address, flagRegister: UCSRA, flagMask: mask, enableRegister: UCSRB, enableMask: mask, constant };
}
const RECEIVED = interrupt(usart0Config.rxCompleteInterrupt, RXC, true);
const EMPTY = interrupt(usart0Config.dataRegisterEmptyInterrupt, UDRE, true);
const SENT = interrupt(usart0Config.txCompleteInterrupt, TXC, false);

/** avr8js's USART decodes the frame format; this gives it the chip's buffers and flags. */
export class Usart {
  private readonly format: AVRUSART;
  private readonly fifo: number[] = [];
  private overrun = false;
  private receiving = false;
  private receiveEndCycle = 0;
  private shifting = -1;
  private buffered = -1;
  private transmitEndCycle = 0;

  constructor(
    private readonly cpu: Core,
    private readonly line: SerialLine,
  ) {
    this.format = new AVRUSART(cpu, usart0Config, CLOCK_HZ);
    cpu.readHooks[UDR] = () => this.readData();
    cpu.writeHooks[UDR] = (value) => this.writeData(value);
    cpu.writeHooks[UCSRA] = (value, old) => {
      cpu.data[UCSRA] = (old & ~UCSRA_WRITABLE) | (value & UCSRA_WRITABLE);
      cpu.clearInterruptByFlag(SENT, value);
      return true;
    };
    cpu.writeHooks[UCSRB] = (value, old) => this.writeControl(value, old);
  }

  /** Undefined until the firmware turns the UART on. */
  get baudRate(): number | undefined {
    return this.cpu.data[UCSRB] & (RXEN | TXEN) ? this.format.baudRate : undefined;
  }

  get transmitting(): boolean {
    return this.shifting >= 0;
  }

  /** Starts on the line's waiting bytes, if the receiver is on and idle. */
  listen(): void {
    if (this.receiving) return;
    this.receiveEndCycle = this.cpu.cycles;
    this.startReceiving();
  }

  private get frameCycles(): number {
    const { format } = this;
    const bits = 1 + format.bitsPerChar + format.stopBits + (format.parityEnabled ? 1 : 0);
    const { UBRRH, UBRRL } = usart0Config;
    const divisor = (((this.cpu.data[UBRRH] & 0x0f) << 8) | this.cpu.data[UBRRL]) + 1;
    return bits * divisor * (this.cpu.data[UCSRA] & 0x02 ? 8 : 16);
  }

  private get dataMask(): number {
    return ((1 << this.format.bitsPerChar) - 1) & 0xff;
  }

  private writeControl(value: number, old: number): boolean {
    const { cpu } = this;
    cpu.data[UCSRB] = value;
    cpu.updateInterruptEnable(RECEIVED, value);
    cpu.updateInterruptEnable(EMPTY, value);
    cpu.updateInterruptEnable(SENT, value);
    if (value & ~old & RXEN) this.listen();
    if (old & ~value & RXEN) {
      this.fifo.length = 0;
      this.updateReceiveFlags();
    }
    return true;
  }

  private startReceiving(): void {
    this.receiving = this.line.waiting > 0 && (this.cpu.data[UCSRB] & RXEN) !== 0;
    if (!this.receiving) return;
    if (this.fifo.length === RECEIVE_CAPACITY) {
      this.fifo.pop();
      this.overrun = true;
    }
    this.receiveEndCycle += this.frameCycles;
    this.cpu.at(this.receiveEndCycle, this.finishReceiving);
  }

  private readonly finishReceiving = (): void => {
    if (this.cpu.data[UCSRB] & RXEN) {
      this.fifo.push((this.line.take() & this.dataMask) | (this.overrun ? AFTER_OVERRUN : 0));
      this.overrun = false;
      this.updateReceiveFlags();
    }
    this.startReceiving();
  };

  private readData(): number {
    const frame = this.fifo.shift() ?? 0;
    this.updateReceiveFlags();
    return frame & 0xff;
  }

  private updateReceiveFlags(): void {
    const { cpu, fifo } = this;
    cpu.data[UCSRA] &= ~DOR;
    if (fifo.length === 0) {
      cpu.clearInterrupt(RECEIVED);
      return;
    }
    if (fifo[0] & AFTER_OVERRUN) cpu.data[UCSRA] |= DOR;
    cpu.setInterruptFlag(RECEIVED);
  }

  private writeData(value: number): boolean {
    const { cpu } = this;
    if (!(cpu.data[UCSRB] & TXEN) || this.buffered >= 0) return true;
    if (this.transmitting) {
      this.buffered = value;
      cpu.clearInterrupt(EMPTY);
    } else {
      this.transmitEndCycle = cpu.cycles;
      this.startTransmitting(value);
    }
    return true;
  }

  private startTransmitting(value: number): void {
    this.shifting = value & this.dataMask;
    this.transmitEndCycle += this.frameCycles;
    this.cpu.at(this.transmitEndCycle, this.finishTransmitting);
  }

  private readonly finishTransmitting = (): void => {
    const sent = this.shifting;
    this.shifting = -1;
    if (this.buffered >= 0) {
      this.startTransmitting(this.buffered);
      this.buffered = -1;
      this.cpu.setInterruptFlag(EMPTY);
    } else {
      this.cpu.setInterruptFlag(SENT);
    }
    this.line.onByte(sent);
  };
}
