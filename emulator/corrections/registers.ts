import { type AVRTimerConfig, adcConfig, eepromConfig, INT0, INT1, PCINT0, PCINT1, PCINT2 } from 'avr8js';
import { type Core, SleepMode } from '../core.ts';
import { type AVRInterruptConfig, FAST_PWM, type TimerInternals } from '../internals.ts';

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

const TOGGLE_ON_MATCH = 1;

/** avr8js applies a compare match before BOTTOM even when it comes after, and one at TOP should do nothing. */
export function correctFastPwm(timer: TimerInternals): void {
  const stockUpdate = timer.updateCompPin.bind(timer);
  timer.updateCompPin = (mode, channel, atBottom) => {
    if (timer.timerMode !== FAST_PWM || mode === TOGGLE_ON_MATCH) return stockUpdate(mode, channel, atBottom);
    const [current, next] = channel === 'A' ? [timer.ocrA, timer.nextOcrA] : [timer.ocrB, timer.nextOcrB];
    if (atBottom) stockUpdate(mode, channel, true);
    if (atBottom ? timer.tcnt >= next && next < timer.TOP : current < timer.TOP) stockUpdate(mode, channel);
  };
}

/** An edge sets INTF0 or INTF1 whether or not its interrupt is enabled, so it can fire long afterwards. */
export function latchMaskedEdge(cpu: Core, pin: number, rising: boolean): void {
  const source = pin === 2 ? INT0 : pin === 3 ? INT1 : undefined;
  if (!source || cpu.data[source.EIMSK] & (1 << source.index)) return;
  const sense = (cpu.data[source.EICR] >> source.iscOffset) & 3;
  if ([false, true, !rising, rising][sense]) cpu.data[source.EIFR] |= 1 << source.index;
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
    const before = cpu.data[ADCSRA];
    stockComplete(value);
    // Switching the ADC off abandons its conversion.
    if (!(before & (ADEN | ADSC | ADIF))) cpu.clearInterrupt(done);
    const control = cpu.data[ADCSRA];
    const freeRunning = control & ADEN && control & ADATE && !(cpu.data[ADCSRB] & ADTS);
    if (freeRunning) stockWrite(control | ADSC, control, ADCSRA, 0xff);
  };
  cpu.clockListeners.push((mode) => {
    const control = cpu.data[ADCSRA];
    if (mode === SleepMode.adcNoiseReduction && control & ADEN)
      stockWrite(control | ADSC, control, ADCSRA, 0xff);
  });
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
