import { type AVRTimerConfig, adcConfig, eepromConfig, PCINT0, PCINT1, PCINT2 } from 'avr8js';
import type { Core } from '../core.ts';
import type { AVRInterruptConfig } from '../internals.ts';

function interrupt(
  address: number,
  flagRegister: number,
  enableRegister: number,
  mask: number,
): AVRInterruptConfig {
  return { address, flagRegister, flagMask: mask, enableRegister, enableMask: mask };
}

/** Writing a one clears that flag alone, and SBI and CBI touch only the bit that they name. */
function clearOnWritingOne(cpu: Core, register: number, interrupts: AVRInterruptConfig[]): void {
  cpu.writeHooks[register] = (value, _old, _address, mask) => {
    for (const each of interrupts) cpu.clearInterruptByFlag(each, value & mask);
    return true;
  };
}

export function correctTimerFlags(cpu: Core, timer: AVRTimerConfig): void {
  const { TIFR, TIMSK } = timer;
  clearOnWritingOne(cpu, TIFR, [
    interrupt(timer.ovfInterrupt, TIFR, TIMSK, timer.TOV),
    interrupt(timer.compAInterrupt, TIFR, TIMSK, timer.OCFA),
    interrupt(timer.compBInterrupt, TIFR, TIMSK, timer.OCFB),
  ]);
}

/** PCICR enables the pin change interrupts; the PCMSK registers only choose the pins. */
export function correctPinChange(cpu: Core): void {
  const groups = [PCINT0, PCINT1, PCINT2];
  const { PCIFR, PCICR } = PCINT0;
  const interrupts = groups.map((group) =>
    interrupt(group.pinChangeInterrupt, PCIFR, PCICR, 1 << group.PCIE),
  );
  for (const { PCMSK } of groups) cpu.writeHooks[PCMSK] = () => false;
  cpu.writeHooks[PCICR] = (value) => {
    for (const each of interrupts) cpu.updateInterruptEnable(each, value);
  };
  clearOnWritingOne(cpu, PCIFR, interrupts);
}

const ADEN = 0x80;
const ADSC = 0x40;
const ADATE = 0x20;
const ADIF = 0x10;
const ADIE = 0x08;
const ADTS = 0x07;

/** ADIF is cleared by writing a one, ADSC cannot be cleared, and free-running mode starts again. */
export function correctAdc(cpu: Core, adc: { completeADCRead(value: number): void }): void {
  const { ADCSRA, ADCSRB } = adcConfig;
  const done = { ...interrupt(adcConfig.adcInterrupt, ADCSRA, ADCSRA, ADIF), enableMask: ADIE };
  const stockWrite = cpu.writeHooks[ADCSRA];
  cpu.writeHooks[ADCSRA] = (value, old, address, mask) => {
    cpu.clearInterruptByFlag(done, value);
    const kept = cpu.data[ADCSRA] & (value & ADEN ? ADIF | ADSC : ADIF);
    stockWrite((value & ~ADIF) | kept, old, address, mask);
    return true;
  };
  const stockComplete = adc.completeADCRead.bind(adc);
  adc.completeADCRead = (value) => {
    stockComplete(value);
    const control = cpu.data[ADCSRA];
    const freeRunning = control & ADEN && control & ADATE && !(cpu.data[ADCSRB] & ADTS);
    if (freeRunning) stockWrite(control | ADSC, control, ADCSRA, 0xff);
  };
}

const EEPE = 0x02;
const EERIE = 0x08;

/** During a write only EERIE can change, and the ready interrupt follows EEPE as a level. */
export function correctEeprom(cpu: Core): void {
  const { EECR } = eepromConfig;
  const ready = {
    ...interrupt(eepromConfig.eepromReadyInterrupt, EECR, EECR, EEPE),
    enableMask: EERIE,
    constant: true,
  };
  const stockWrite = cpu.writeHooks[EECR];
  cpu.writeHooks[EECR] = (value, old, address, mask) => {
    if (old & EEPE) cpu.data[EECR] = (old & ~EERIE) | (value & EERIE);
    else stockWrite(value, old, address, mask);
    if ((cpu.data[EECR] & (EEPE | EERIE)) === EERIE) cpu.queueInterrupt(ready);
    else cpu.clearInterrupt(ready, false);
    return true;
  };
}
