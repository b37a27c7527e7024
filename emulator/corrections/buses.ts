/** SPI and I2C as on a bare board: the controllers work, and no device answers. */
import { AVRSPI, AVRTWI, spiConfig, twiConfig } from 'avr8js';
import { CLOCK_HZ } from '../atmega328p.ts';
import type { Core } from '../core.ts';

const SPIF_AND_WCOL = 0xc0;
const SPI2X = 0x01;

export function attachSpi(cpu: Core, misoIsHigh: () => boolean): void {
  const { SPSR, SPDR, SPCR, spiInterrupt: address } = spiConfig;
  const done = {
    address,
    flagRegister: SPSR,
    flagMask: SPIF_AND_WCOL,
    enableRegister: SPCR,
    enableMask: 0x80,
  };
  const spi = new AVRSPI(cpu, spiConfig, CLOCK_HZ);
  spi.onByte = () => {
    if (spi.isMaster)
      cpu.addClockEvent(() => spi.completeTransfer(misoIsHigh() ? 0xff : 0), spi.transferCycles);
    else spi.reset();
  };
  cpu.writeHooks[SPSR] = (value, old) => {
    cpu.data[SPSR] = (old & ~SPI2X) | (value & SPI2X);
    return true;
  };
  cpu.readHooks[SPDR] = () => {
    cpu.clearInterrupt(done);
    return cpu.data[SPDR];
  };
}

const TWINT = 0x80;
const TWSTA = 0x20;
const TWSTO = 0x10;
const TWEN = 0x04;
/** The values of TWSR after an address, or a byte, that nobody acknowledged. */
const WRITE_NACKED = [0x20, 0x30];
const READ_NACKED = [0x48, 0x58];
const CLOCKS_PER_BYTE = 9;

export function attachTwi(cpu: Core): void {
  const { TWCR, TWSR, twiInterrupt: address } = twiConfig;
  const done = { address, flagRegister: TWCR, flagMask: TWINT, enableRegister: TWCR, enableMask: 0x01 };
  const twi = new AVRTWI(cpu, twiConfig, CLOCK_HZ);
  cpu.clearInterrupt(done);
  const after = (clocks: number, finish: () => void): void => {
    cpu.addClockEvent(finish, Math.round((clocks * CLOCK_HZ) / twi.sclFrequency));
  };
  twi.eventHandler = {
    start: () => after(1, () => twi.completeStart()),
    connectToSlave: () => after(CLOCKS_PER_BYTE, () => twi.completeConnect(false)),
    writeByte: () => after(CLOCKS_PER_BYTE, () => twi.completeWrite(false)),
    readByte: () => after(CLOCKS_PER_BYTE, () => twi.completeRead(0xff)),
    stop: () =>
      after(1, () => {
        twi.completeStop();
        cpu.clearInterrupt(done);
      }),
  };
  // avr8js does nothing with a byte sent after a NACK, so firmware that ignores the NACK would hang.
  const stockWrite = cpu.writeHooks[TWCR];
  cpu.writeHooks[TWCR] = (value, old, register, mask) => {
    if ((value & (TWINT | TWSTA | TWSTO | TWEN)) === (TWINT | TWEN)) {
      const status = cpu.data[TWSR] & 0xf8;
      if (WRITE_NACKED.includes(status)) twi.eventHandler.writeByte(0);
      if (READ_NACKED.includes(status)) twi.eventHandler.readByte(false);
    }
    return stockWrite(value, old, register, mask);
  };
}
