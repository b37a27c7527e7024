import { AVRTimer, type AVRTimerConfig } from 'avr8js';
import type { Core } from './core.ts';
import { correctFastPwm, correctTimerFlags } from './errata.ts';
import {
  CLEAR_ON_MATCH,
  PHASE_AND_FREQUENCY_CORRECT,
  PHASE_CORRECT,
  type TimerInternals,
  timerInternals,
} from './internals.ts';

/** avr8js's timer as it comes, woken at every tick of its prescaler, with a clock that sleep can stop. */
export class Timer {
  protected readonly state: TimerInternals;
  private stoppedAt: number | undefined = undefined;

  constructor(
    protected readonly cpu: Core,
    protected readonly config: AVRTimerConfig,
  ) {
    this.state = timerInternals(new AVRTimer(cpu, config));
    correctTimerFlags(cpu, config);
    correctFastPwm(this.state);
  }

  setClock(running: boolean): void {
    const { cpu, state } = this;
    if (!running) {
      state.count(false);
      cpu.clearClockEvent(state.count);
      this.stoppedAt = cpu.cycles;
    } else if (this.stoppedAt !== undefined) {
      state.lastCycle += cpu.cycles - this.stoppedAt;
      this.stoppedAt = undefined;
      cpu.addClockEvent(state.count, 0);
    }
  }
}

/** Below this period one instruction can span a whole turn of the counter, so no tick is safe to skip. */
const SHORTEST_LAZY_PERIOD_CYCLES = 32;

/**
 * The same timer, woken only at notable ticks: those that can set a flag, move a pin or turn the
 * counter round. avr8js still handles each of those. The quiet ticks between them only change the
 * count, so they are added up when somebody looks.
 */
export class LazyTimer extends Timer {
  /** How many ticks after `lastCycle` are known to be quiet. */
  private quietTicks = 0;

  constructor(cpu: Core, config: AVRTimerConfig) {
    super(cpu, config);
    const { state } = this;
    const count = state.count;
    state.count = (reschedule = true, external = false) => {
      this.skipQuietTicks();
      const { lastCycle, updateDivider, tcntUpdated } = state;
      count(false, external);
      if (state.lastCycle !== lastCycle || tcntUpdated) this.quietTicks = 0;
      // On a change of prescaler avr8js schedules the first tick itself.
      if (reschedule && !updateDivider) this.schedule();
    };

    const { TCCRA, TCCRB, TCNT, OCRA, OCRB, ICR, TIFR, TIMSK } = config;
    // delay() reads Timer0 without pause, and nearly always between two ticks.
    const read = cpu.readHooks[TCNT];
    cpu.readHooks[TCNT] = (address) => {
      this.skipQuietTicks();
      if (this.quietTicks === 0 || config.bits === 16) return read(address);
      cpu.data[address] = state.tcnt;
      return state.tcnt;
    };
    for (const register of [TCCRA, TCCRB, TCNT, OCRA, OCRB, ICR, TIFR, TIMSK].filter(Boolean)) {
      const write = cpu.writeHooks[register];
      cpu.writeHooks[register] = (value, old, address, mask) => {
        // digitalWrite rewrites TCCRnA unchanged, on every pin that has PWM.
        if (register !== TCCRA || value !== old) this.expectChange();
        return write(value, old, address, mask);
      };
    }
  }

  private get dualSlope(): boolean {
    return this.state.timerMode === PHASE_CORRECT || this.state.timerMode === PHASE_AND_FREQUENCY_CORRECT;
  }

  /** Brings the count up to date, and treats the next tick as notable. */
  private expectChange(): void {
    const { cpu, state } = this;
    this.skipQuietTicks();
    this.quietTicks = 0;
    if (!state.divider) return;
    cpu.clearClockEvent(state.count);
    cpu.at(state.lastCycle + state.divider, state.count);
  }

  private schedule(): void {
    const { cpu, state } = this;
    if (!state.divider) return;
    this.quietTicks = this.countQuietTicks();
    if (this.quietTicks === Number.POSITIVE_INFINITY) return;
    cpu.at(state.lastCycle + (this.quietTicks + 1) * state.divider, state.count);
  }

  private countQuietTicks(): number {
    const { tcnt, TOP, ocrA, ocrB, divider, countingUp } = this.state;
    if (tcnt > TOP || TOP * divider < SHORTEST_LAZY_PERIOD_CYCLES || TOP < 2) return 0;
    const falling = this.dualSlope && !countingUp;
    const ticksToTurn = falling ? tcnt : TOP - tcnt + (this.dualSlope ? 0 : 1);
    if (ticksToTurn === 0) return 0;
    if (this.isDormant()) return Number.POSITIVE_INFINITY;
    const ticksTo = (match: number): number => {
      const distance = falling ? tcnt - match : match - tcnt;
      return distance > 0 ? distance : ticksToTurn;
    };
    return Math.min(ticksToTurn, ticksTo(ocrA), ticksTo(ocrB)) - 1;
  }

  /** With no interrupt and no pin in use, and every flag that it can set already set, no tick is notable. */
  private isDormant(): boolean {
    const { state, config, cpu } = this;
    if (cpu.data[config.TIMSK] || state.compA || state.compB) return false;
    if (state.ocrA !== state.nextOcrA || state.ocrB !== state.nextOcrB) return false;
    const neverOverflows = state.timerMode === CLEAR_ON_MATCH && state.TOP < state.MAX;
    const flags = config.OCFA | config.OCFB | (neverOverflows ? 0 : config.TOV);
    return (cpu.data[config.TIFR] & flags) === flags;
  }

  private skipQuietTicks(): void {
    const { state } = this;
    const cycles = this.cpu.cycles - state.lastCycle;
    if (this.quietTicks === 0 || cycles < state.divider) return;
    const ticks =
      cycles < 2 * state.divider ? 1 : Math.min(Math.floor(cycles / state.divider), this.quietTicks);
    const { tcnt, TOP } = state;
    this.quietTicks -= ticks;
    state.lastCycle += ticks * state.divider;
    if (this.dualSlope) {
      const phase = ((state.countingUp ? tcnt : 2 * TOP - tcnt) + ticks) % (2 * TOP);
      state.countingUp = phase < TOP;
      state.tcnt = phase < TOP ? phase : 2 * TOP - phase;
    } else {
      state.tcnt = tcnt + ticks <= TOP ? tcnt + ticks : (tcnt + ticks) % (TOP + 1);
    }
  }
}
