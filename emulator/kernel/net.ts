import type { Circuit } from './circuit.ts';
import type { Kernel } from './kernel.ts';
import { type EdgeListener, Watch, type WatchOptions } from './watch.ts';

export type { EdgeListener, Watch, WatchOptions };

export const SUPPLY_VOLTS = 5;
/** Two outputs that differ by more than this are fighting. */
const CONFLICT_VOLTS = 1;

/** The strongest drivers decide a net's voltage. Among equals, each counts by its conductance. */
export const Strength = {
  released: 0,
  /** A pull-up, or anything else behind a resistor. */
  resistive: 1,
  /** A voltage that a test applies. */
  applied: 2,
  output: 3,
  supply: 4,
} as const;

export type Strength = (typeof Strength)[keyof typeof Strength];

/**
 * A device whose output moves by itself. While its net is not watched it sets no alarms for the edges, and works
 * out the level only when somebody reads it.
 */
export interface Waveform {
  /** Whether the level may change with no alarm. Call `Net.stir` on starting to move. */
  isMoving(): boolean;
  /** Brings the output up to now. Of the edges that were skipped, only the last has to be reported. */
  catchUp(): void;
  /** The net has gained its first watcher or lost its last. While it is watched, every edge needs an alarm. */
  watchedChanged(): void;
}

/** The resistors that join a net to others, and so have a say in its voltage. */
export interface Network {
  /** The net's own drivers have changed. */
  resolve(net: Net, time: number): void;
  ohmsToSource(net: Net): number;
  isOverloaded(net: Net): boolean;
}

/** One device's connection to a net. */
export class Driver {
  readonly state: { volts: number; strength: Strength; ohms: number };

  constructor(
    private readonly net: Net,
    private readonly kernel: Kernel,
  ) {
    this.state = kernel.keep({ volts: 0, strength: Strength.released, ohms: 1 });
  }

  /** `time` is earlier than now only for a waveform that is catching up. */
  drive(volts: number, strength: Strength, ohms = 1, time = this.kernel.scheduler.now): void {
    const { state } = this;
    if (volts === state.volts && strength === state.strength && ohms === state.ohms) return;
    const isRewired = strength !== state.strength || ohms !== state.ohms;
    if (isRewired) this.net.rewire();
    state.volts = volts;
    state.strength = strength;
    state.ohms = ohms;
    if (isRewired) this.net.reviewLag();
    this.net.resolve(time);
  }

  release(): void {
    this.drive(0, Strength.released);
  }
}

/** Pins that are wired together. A net that nothing drives is floating, and reads low. */
export class Net {
  readonly number: number;
  /** What its own drivers come to, leaving out any resistors to other nets. */
  readonly own;

  private readonly state;
  private readonly drivers: Driver[] = [];
  private readonly watchers: Watch[] = [];
  private readonly waveforms: Waveform[] = [];
  private readonly stirListeners: (() => void)[] = [];
  private readonly rewiringListeners: (() => void)[] = [];
  private readonly lagListeners: (() => void)[] = [];
  private network: Network | undefined = undefined;
  private watched = false;
  private heard = false;
  /** Some watcher must hear each change as it happens. */
  private urgent = false;

  constructor(
    readonly circuit: Circuit,
    readonly name: string,
  ) {
    const { kernel } = circuit;
    this.state = kernel.keep({ volts: 0, floating: true, high: false, highBefore: false, changedAt: -1 });
    this.own = kernel.keep({
      strength: Strength.released as Strength,
      volts: 0,
      siemens: 0,
      inConflict: false,
    });
    this.number = circuit.add(this);
    kernel.afterRestore(() => this.recount(true));
  }

  get high(): boolean {
    this.catchUp();
    return this.state.high;
  }

  /** Undefined while it floats. */
  get volts(): number | undefined {
    this.catchUp();
    return this.state.floating ? undefined : this.state.volts;
  }

  get isWatched(): boolean {
    return this.watched;
  }

  /** As last worked out, and 0 while it floats. */
  get settledVolts(): number {
    return this.state.volts;
  }

  get isRail(): boolean {
    return this.own.strength === Strength.supply;
  }

  get isShorted(): boolean {
    return this.own.inConflict || (this.network?.isOverloaded(this) ?? false);
  }

  /** The least resistance between it and anything that drives it. */
  get ohmsToSource(): number {
    if (this.own.strength > Strength.resistive) return 0;
    return this.network?.ohmsToSource(this) ?? 1 / this.own.siemens;
  }

  /** The level a moment ago, no earlier than the edge before last. */
  highAt(time: number): boolean {
    this.catchUp();
    return time >= this.state.changedAt ? this.state.high : this.state.highBefore;
  }

  /** Whether the level has held since `time`, and will until `onStir` says otherwise. */
  isSteadySince(time: number): boolean {
    if (time < this.state.changedAt) return false;
    for (const waveform of this.waveforms) if (waveform.isMoving()) return false;
    return true;
  }

  driver(): Driver {
    const driver = new Driver(this, this.circuit.kernel);
    this.drivers.push(driver);
    return driver;
  }

  watch(
    listener: EdgeListener,
    { analog = false, passive = false, state = { on: true } }: WatchOptions = {},
  ): Watch {
    const watch = new Watch(this, listener, analog, passive, state);
    const wasOn = state.on;
    state.on = false;
    this.watchers.push(watch);
    watch.enable(wasOn);
    return watch;
  }

  /** From now on it counts as watched, since other nets follow it. */
  join(network: Network): void {
    if (this.network) return;
    this.network = network;
    this.recount(false);
  }

  addWaveform(waveform: Waveform): void {
    this.waveforms.push(waveform);
  }

  /** The listener is called at once, on each edge and when a waveform starts. It must not drive anything. */
  onStir(listener: () => void): void {
    this.stirListeners.push(listener);
  }

  stir(): void {
    for (const listener of this.stirListeners) listener();
  }

  /** Whether the level is this driver's, whatever the others do, until `onRewiring` says otherwise. */
  follows({ state: own }: Driver): boolean {
    let siemens = 0;
    for (const { state } of this.drivers) {
      if (state.strength > own.strength) return false;
      if (state !== own && state.strength === own.strength) siemens += 1 / state.ohms;
    }
    return siemens < 1 / own.ohms && !this.network;
  }

  /** The listener is called just before a driver changes its strength or its resistance. */
  onRewiring(listener: () => void): void {
    this.rewiringListeners.push(listener);
  }

  rewire(): void {
    for (const listener of this.rewiringListeners) listener();
  }

  /**
   * Whether a pin of the chip may tell the net of its port bit late, and leave some changes out: nothing would
   * notice, short of reading that pin. It holds until `onLagReview` says otherwise.
   */
  mayLag({ state: own }: Driver): boolean {
    // A second listener is a second pin, whose PIN register would have to follow.
    if (this.urgent || this.network || this.stirListeners.length > 1) return false;
    // The port bit of an input switches its pull-up.
    if (own.strength !== Strength.output && this.rewiringListeners.length > 0) return false;
    for (const { state } of this.drivers)
      if (state !== own && state.strength >= Strength.output) return false;
    return true;
  }

  onLagReview(listener: () => void): void {
    this.lagListeners.push(listener);
  }

  reviewLag(): void {
    for (const listener of this.lagListeners) listener();
  }

  catchUp(): void {
    for (const waveform of this.waveforms) if (waveform.isMoving()) waveform.catchUp();
  }

  /** Looks at the watchers' switches again, after a reset or a restore has moved them. */
  recount(alwaysTell: boolean): void {
    const wasWatched = this.watched;
    this.heard = false;
    this.urgent = false;
    this.watched = this.network !== undefined;
    for (const { state, passive } of this.watchers) {
      if (!state.on) continue;
      this.heard = true;
      this.urgent ||= !state.lazy;
      this.watched ||= !passive;
    }
    this.reviewLag();
    if (alwaysTell || this.watched !== wasWatched)
      for (const waveform of this.waveforms) waveform.watchedChanged();
  }

  resolve(time: number): void {
    const { own, drivers } = this;
    let strength: Strength = Strength.released;
    let volts = 0;
    let siemens = 0;
    let outputVolts = Number.NaN;
    let inConflict = false;
    for (let i = 0; i < drivers.length; i++) {
      const driver = drivers[i].state;
      if (driver.strength >= Strength.output) {
        inConflict ||= Math.abs(driver.volts - outputVolts) > CONFLICT_VOLTS;
        outputVolts = driver.volts;
      }
      if (driver.strength > strength) {
        ({ strength, volts } = driver);
        siemens = 1 / driver.ohms;
      } else if (driver.strength === strength && strength !== Strength.released) {
        siemens += 1 / driver.ohms;
        volts += (driver.volts - volts) / (driver.ohms * siemens);
      }
    }
    own.inConflict = inConflict;
    if (inConflict) this.circuit.suspectShort(this);
    if (volts === own.volts && strength === own.strength && siemens === own.siemens) return;
    own.strength = strength;
    own.volts = volts;
    own.siemens = siemens;
    if (this.network) this.network.resolve(this, time);
    else this.settle(strength === Strength.released ? undefined : volts, time);
  }

  /** Takes a voltage, or floats, and tells its watchers. */
  settle(volts: number | undefined, time: number): void {
    const { state } = this;
    state.volts = volts ?? 0;
    state.floating = volts === undefined;
    const high = state.volts >= SUPPLY_VOLTS / 2;
    const isEdge = high !== state.high;
    if (isEdge) {
      if (time !== state.changedAt) state.highBefore = state.high;
      state.high = high;
      state.changedAt = time;
      this.stir();
    }
    if (this.heard) this.circuit.announce(this, high, isEdge, time);
  }

  deliver(high: boolean, isEdge: boolean, time: number): void {
    for (const { state, analog, listener } of this.watchers)
      if (state.on && (isEdge || analog)) listener(high, time);
  }
}
