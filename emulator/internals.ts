/**
 * The private parts of avr8js that the emulator relies on. They are why package.json pins its
 * exact version: check each of them against the new source before upgrading.
 */
import type { AVRTimer, CPU } from 'avr8js';

export type AVRInterruptConfig = Parameters<CPU['queueInterrupt']>[0];

export interface ClockEvent {
  cycles: number;
  callback: () => void;
  next: ClockEvent | null;
}

interface CpuInternals {
  nextClockEvent: ClockEvent | null;
  pendingInterrupts: (AVRInterruptConfig | null | undefined)[];
}

export interface TimerInternals {
  count: (reschedule?: boolean, external?: boolean) => void;
  updateCompPin(mode: number, channel: 'A' | 'B', atBottom?: boolean): void;
  readonly TOP: number;
  readonly MAX: number;
  timerMode: number;
  divider: number;
  updateDivider: boolean;
  lastCycle: number;
  tcnt: number;
  tcntUpdated: boolean;
  countingUp: boolean;
  ocrA: number;
  ocrB: number;
  nextOcrA: number;
  nextOcrB: number;
  compA: number;
  compB: number;
}

/** Values of `timerMode`. */
export const PHASE_CORRECT = 1;
export const CLEAR_ON_MATCH = 2;
export const FAST_PWM = 3;
export const PHASE_AND_FREQUENCY_CORRECT = 4;

export const cpuInternals = (cpu: CPU): CpuInternals => cpu as unknown as CpuInternals;
export const timerInternals = (timer: AVRTimer): TimerInternals => timer as unknown as TimerInternals;
