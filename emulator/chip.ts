import { AVREEPROM, timer0Config, timer1Config, timer2Config } from 'avr8js';
import { EEPROM_BYTES, MCUSR } from './atmega328p.ts';
import { Core, SleepMode } from './core.ts';
import { attachSpi, attachTwi, correctEeprom, Usart, Watchdog } from './errata.ts';
import type { Noise } from './noise.ts';
import type { Pins } from './pins.ts';
import { attachSelfProgramming } from './self-programming.ts';
import type { SerialLine } from './serial-line.ts';
import type { Timer } from './timer.ts';

const MISO_PIN = 12;
const MODES_WITH_TIMER2: number[] = Object.values(SleepMode);

/** What a reset leaves alone. */
export interface Surroundings {
  flash: Uint16Array;
  eeprom: Uint8Array;
  line: SerialLine;
  pins: Pins;
  noise: Noise;
  TimerKind: typeof Timer;
  onEepromWrite(address: number): void;
  onFlashChange(address: number): void;
}

/** An ATmega328P from one reset to the next. */
export class Chip {
  readonly cpu: Core;
  readonly usart: Usart;
  readonly watchdog: Watchdog;

  constructor(board: Surroundings, startCycle: number, resetFlags: number) {
    const cpu = new Core(board.flash);
    cpu.cycles = startCycle;
    cpu.data[MCUSR] = resetFlags;
    // Firmware can clear a reset flag, but not set one.
    cpu.writeHooks[MCUSR] = (value, old) => {
      cpu.data[MCUSR] = value & old;
      return true;
    };
    this.cpu = cpu;
    this.usart = new Usart(cpu, board.line);
    this.watchdog = new Watchdog(cpu, board.noise);
    board.pins.connect(cpu);
    attachTimers(cpu, board.TimerKind);
    attachEeprom(cpu, board);
    attachSpi(cpu, () => board.pins.isHigh(MISO_PIN));
    attachTwi(cpu);
    attachSelfProgramming(cpu, board.onFlashChange);
  }
}

function attachTimers(cpu: Core, TimerKind: typeof Timer): void {
  const [timer0, timer1, timer2] = [timer0Config, timer1Config, timer2Config].map(
    (config) => new TimerKind(cpu, config),
  );
  cpu.clockListeners.push((mode) => {
    timer0.setClock(mode === SleepMode.idle);
    timer1.setClock(mode === SleepMode.idle);
    timer2.setClock(MODES_WITH_TIMER2.includes(mode));
  });
}

function attachEeprom(cpu: Core, board: Surroundings): void {
  const { eeprom } = board;
  const cell = (address: number): number => address % EEPROM_BYTES;
  new AVREEPROM(cpu, {
    readMemory: (address) => eeprom[cell(address)],
    eraseMemory: (address) => {
      eeprom[cell(address)] = 0xff;
    },
    writeMemory: (address, value) => {
      eeprom[cell(address)] &= value;
      board.onEepromWrite(cell(address));
    },
  });
  correctEeprom(cpu);
}
