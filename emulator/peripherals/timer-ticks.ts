/**
 * Gives a timer's counter its ticks. It is lazy: the count is worked out when somebody needs it, and the one alarm
 * is set only for a tick that raises a clear flag or moves a watched pin. So TIFR is always right as it stands.
 */
import type { Clock } from '../kernel/clock.ts';
import { type Alarm, NEVER } from '../kernel/scheduler.ts';
import type { Mcu } from './mcu.ts';
import type { Prescaler } from './prescalers.ts';
import { type Counter, ICF, matchFlag, OUTPUT_EDGES, outputEdge } from './timer-counter.ts';
import type { TimerFlags } from './timer-flags.ts';
import { Forecast, OUT_OF_REACH } from './timer-forecast.ts';
import type { TimerInput } from './timer-input.ts';
import { ICR, OCRA } from './timer-modes.ts';
import type { TimerOutputs } from './timer-outputs.ts';

export class TimerTicks {
  /** Its edges have to be taken before the count moves past them. */
  captureInput: TimerInput | undefined = undefined;

  private readonly state;
  private readonly forecast: Forecast;
  private readonly alarm: Alarm;

  constructor(
    { domain }: Mcu,
    name: string,
    private readonly clock: Clock,
    private readonly prescaler: Prescaler,
    private readonly counter: Counter,
    private readonly flags: TimerFlags,
    private readonly outputs: TimerOutputs,
  ) {
    this.state = domain.state({
      /** The first tick of the prescaler that the counter has not had yet. */
      nextTickCycle: NEVER,
      /** Before this cycle, the ticks that the counter has not had yet are all plain. */
      plainUntilCycle: 0,
      /** 0 while the prescaler is not the source. */
      divider: 0,
      /** One over that, since multiplying is quicker than dividing. A power of two makes it exact. */
      ticksPerCycle: Number.POSITIVE_INFINITY,
      /** The latest capture, until its count has been worked out. */
      captureCycle: NEVER,
    });
    this.forecast = new Forecast(counter);
    this.alarm = clock.alarm(`${name} ticks`, () => {
      this.catchUp();
      this.plan();
    });
    prescaler.onClear(() => {
      this.catchUpPins();
      this.findNextTick();
    });
    clock.onChange({ before: () => this.catchUpPins(), after: () => this.findNextTick() });
  }

  get isTicking(): boolean {
    return this.state.nextTickCycle !== NEVER && this.clock.running;
  }

  /** 0 takes the counter off the prescaler. The pins must have caught up. */
  setDivider(divider: number): void {
    this.state.divider = divider;
    this.state.ticksPerCycle = 1 / divider;
    this.findNextTick();
  }

  /** `micros()` reads the count without rest, so most reads only add the ticks that have passed. */
  readCount(): number {
    const { state, counter } = this;
    const { now } = this.clock;
    if (now < state.plainUntilCycle) {
      const ticks = ((now - state.nextTickCycle) * state.ticksPerCycle + 1) | 0;
      return counter.down ? counter.count - ticks : counter.count + ticks;
    }
    this.catchUp();
    if (state.nextTickCycle !== NEVER)
      state.plainUntilCycle = state.nextTickCycle + counter.plainTicks * state.divider;
    return counter.count;
  }

  writeCount(count: number): void {
    this.catchUp();
    this.counter.writeCount(count);
    this.plan();
  }

  /** Returns what was stored. */
  writeCompare(index: number, value: number): number {
    const { counter } = this;
    this.catchUp();
    const stored = counter.writeCompare(index, value);
    const isTop = index === 0 && counter.topSource === OCRA;
    if (isTop || this.awaited & (matchFlag(index) | outputEdge(index))) this.plan();
    return stored;
  }

  readCaptured(): number {
    this.catchUp();
    return this.counter.captured;
  }

  /** ICR can be written only while it is TOP. */
  writeCaptured(top: number): void {
    this.catchUp();
    if (this.counter.topSource === ICR) this.counter.captured = top;
    this.plan();
  }

  /** A tick from the clock pin. */
  countEdge(cycle: number): void {
    this.settleCapture(cycle - 1);
    this.report(this.counter.advance(1), cycle);
    this.outputs.drivePins();
  }

  capture(cycle: number): void {
    this.state.captureCycle = cycle;
    this.flags.raise(ICF);
  }

  /** Brings the counter and the flags up to now. */
  catchUp(): void {
    const { state } = this;
    const { now } = this.clock;
    state.plainUntilCycle = 0;
    this.settleCapture(now);
    const events = this.countUntil(now);
    if (events !== 0) this.report(events, state.nextTickCycle - state.divider);
  }

  /** The same, and the pins too. */
  catchUpPins(): void {
    this.catchUp();
    this.outputs.drivePins();
  }

  /** Sets the alarm for the next tick that anybody would notice. */
  plan(): void {
    const { state } = this;
    const ticks = state.nextTickCycle === NEVER ? OUT_OF_REACH : this.forecast.ticksUntil(this.awaited);
    this.alarm.set(ticks === OUT_OF_REACH ? NEVER : state.nextTickCycle + (ticks - 1) * state.divider);
  }

  private get awaited(): number {
    return this.flags.clear | this.outputs.watched;
  }

  /** After a change to the clock or the prescaler. */
  private findNextTick(): void {
    const { state } = this;
    state.nextTickCycle =
      state.divider === 0 ? NEVER : this.clock.now + this.prescaler.cyclesToTick(state.divider);
    this.plan();
    this.outputs.stir();
  }

  /** Gives the counter the prescaler's ticks up to `cycle`, and returns what they brought about. */
  private countUntil(cycle: number): number {
    const { state } = this;
    if (cycle < state.nextTickCycle) return 0;
    const ticks = Math.floor((cycle - state.nextTickCycle) * state.ticksPerCycle) + 1;
    state.nextTickCycle += ticks * state.divider;
    return this.counter.advance(ticks);
  }

  /** Fills ICR from the last capture up to `cycle`, before the count moves past it. */
  private settleCapture(cycle: number): void {
    const { state, counter } = this;
    this.captureInput?.catchUp(cycle);
    if (state.captureCycle === NEVER) return;
    const events = this.countUntil(state.captureCycle);
    counter.captured = counter.count;
    state.captureCycle = NEVER;
    this.report(events, state.nextTickCycle - state.divider);
  }

  /** Puts what the counter did on to the outputs and into the flags. */
  private report(events: number, lastTickCycle: number): void {
    const { outputs, flags } = this;
    if (events & OUTPUT_EDGES && outputs.noteEdges(events, lastTickCycle, this.state.divider)) {
      // Watchers must find the flags set.
      outputs.circuit.hold();
      outputs.drivePins();
      flags.raise(events);
      outputs.circuit.release();
    } else flags.raise(events);
  }
}
