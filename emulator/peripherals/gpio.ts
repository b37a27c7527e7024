/** The I/O ports: chapter 18 of the datasheet. */
import type { Register } from '../cpu/io-map.ts';
import type { Circuit } from '../kernel/circuit.ts';
import {
  type Driver,
  type EdgeListener,
  type Net,
  Strength,
  SUPPLY_VOLTS,
  type Watch,
  type WatchOptions,
  type Waveform,
} from '../kernel/net.ts';
import type { Scheduler } from '../kernel/scheduler.ts';
import type { Mcu, Peripheral } from './mcu.ts';
import { PortInput } from './port-input.ts';

const PUD = 0x10;
/** The middle of the datasheet's 20 to 50 kΩ. */
const PULL_UP_OHMS = 35_000;

const withBit = (bits: number, mask: number, on: boolean): number => (on ? bits | mask : bits & ~mask);
const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

export interface PortConfig {
  PIN: number;
  DDR: number;
  PORT: number;
  MCUCR: number;
}

export class Port implements Peripheral {
  readonly pins: Pin[];
  readonly direction: Register;
  readonly output: Register;
  readonly control: Register;
  readonly input: PortInput;

  private readonly state;
  private readonly circuit: Circuit;
  private readonly allBits: number;
  private readonly deferral = { bits: 0, watchedBits: 0, overheardBits: 0 };

  /** `nets` are by bit, from 0. Higher bits serve the crystal or the reset, and read 0 in all three registers. */
  constructor(
    private readonly mcu: Mcu,
    private readonly config: PortConfig,
    nets: Net[],
  ) {
    const { PIN, DDR, PORT, MCUCR } = config;
    const { io } = mcu;
    const mask = (1 << nets.length) - 1;
    this.state = mcu.domain.state({ plainOutputs: 0 });
    this.allBits = mask;
    this.circuit = nets[0].circuit;
    const levels = io.define(PIN, {
      writable: 0,
      read: () => this.input.read(this.state.plainOutputs),
      toggles: PORT,
      afterWrite: (_, ones) => {
        const old = this.output.value;
        this.output.value = old ^ (ones & mask);
        this.changeOutputs(old, ones & mask);
      },
    });
    this.direction = io.define(DDR, {
      writable: mask,
      onlyChanges: true,
      beforeWrite: (value, written) => this.catchUp((value ^ this.direction.value) & written & mask),
      afterWrite: (old) => this.changeDirections(old ^ this.direction.value),
    });
    this.output = io.define(PORT, {
      writable: mask,
      onlyChanges: true,
      shownAt: PIN,
      overhear: (changed, value, time) => this.overhear(changed, value, time),
      afterWrite: (old) => this.changeOutputs(old, old ^ this.output.value),
    });
    this.control = io.define(MCUCR, { writable: PUD, afterWrite: () => this.update(mask) });
    this.pins = nets.map((net, bit) => new Pin(mcu, this, net, 1 << bit));
    this.input = new PortInput(mcu, levels, this.pins);
  }

  reset(): void {
    for (const { net } of this.pins) net.recount(false);
    this.update(this.allBits);
    this.input.stirAll();
  }

  /** Brings any waveform on these pins up to now. */
  catchUp(bits = this.allBits): void {
    for (let left = bits; left !== 0; left &= left - 1) this.pins[lowestBit(left)].net.catchUp();
  }

  /** Whether changes of this pin's bit of PORT may reach it late. */
  defer({ mask, net }: Pin, on: boolean): void {
    const { deferral } = this;
    deferral.bits = withBit(deferral.bits, mask, on);
    deferral.watchedBits = withBit(deferral.watchedBits, mask, on && net.isHeard);
    deferral.overheardBits = withBit(deferral.overheardBits, mask, on && net.hasPatientWatcher);
    this.output.deferChanges(deferral);
  }

  /** Called before a write that may switch the pull-up of any of these bits. */
  beforePullUpChange(bits: number, listener: () => void): void {
    const { io } = this.mcu;
    const { PIN, PORT, MCUCR } = this.config;
    const listenTo = (address: number, changes: (value: number) => number): void =>
      void io.define(address, {
        writable: 0,
        onlyChanges: true,
        beforeWrite: (value, mask) => {
          if (changes(value) & mask) listener();
        },
      });
    listenTo(PIN, (value) => value & bits);
    listenTo(PORT, (value) => (value ^ this.output.value) & bits);
    listenTo(MCUCR, (value) => (value ^ this.control.value) & PUD);
  }

  /** A plain output is one whose level no peripheral sets. */
  setPlainOutput(mask: number, on: boolean): void {
    const { state } = this;
    const plainOutputs = withBit(state.plainOutputs, mask, on);
    this.input.stir(plainOutputs ^ state.plainOutputs);
    state.plainOutputs = plainOutputs;
  }

  private overhear(changed: number, value: number, time: number): void {
    for (let left = changed & this.state.plainOutputs; left !== 0; left &= left - 1)
      this.pins[lowestBit(left)].net.deliverAhead((value & left & -left) !== 0, time);
  }

  private changeOutputs(old: number, changed: number): void {
    // One plain output is the usual case, and has no others to wait for.
    const isOneBit = (changed & (changed - 1)) === 0;
    if (isOneBit && (changed & this.state.plainOutputs) !== 0)
      this.pins[lowestBit(changed)].swing(old & changed ? 0 : SUPPLY_VOLTS);
    else this.update(changed);
  }

  private changeDirections(changed: number): void {
    this.update(changed);
    for (let left = changed; left !== 0; left &= left - 1) this.pins[lowestBit(left)].directionChanged();
  }

  private update(changed: number): void {
    const { pins, circuit } = this;
    circuit.hold();
    for (let left = changed; left !== 0; left &= left - 1) pins[lowestBit(left)].update();
    circuit.release();
  }
}

/** The chip's pins on each net. */
const pinsOn = new WeakMap<Net, Pin[]>();

/** One pin, as the other peripherals see it. */
export class Pin {
  private readonly state;
  private readonly driver: Driver;
  private readonly scheduler: Scheduler;
  private readonly overrides: Override[] = [];
  /** On while two functions set its level. Each must then make its edges on time, for the other to meet. */
  private whileShared: Watch | undefined = undefined;
  private readonly directionListeners: (() => void)[] = [];

  constructor(
    private readonly mcu: Mcu,
    private readonly port: Port,
    readonly net: Net,
    readonly mask: number,
  ) {
    this.state = mcu.domain.state({ inputEnabled: true });
    this.driver = net.driver();
    this.scheduler = mcu.kernel.scheduler;
    net.onLagReview(() => port.defer(this, net.mayLag(this.driver)));
    pinsOn.set(net, [...(pinsOn.get(net) ?? []), this]);
  }

  /** Its bit of DDR. */
  get isOutput(): boolean {
    return this.port.direction.has(this.mask);
  }

  /** Whether something else drives its net as strongly as an output. */
  get hasRival(): boolean {
    return this.net.hasRivalTo(this.driver);
  }

  get inputEnabled(): boolean {
    return this.state.inputEnabled;
  }

  /** The digital input at this moment, ahead of any synchroniser. */
  get high(): boolean {
    return this.state.inputEnabled && this.net.high;
  }

  /**
   * DIDR. With its input buffer off, a pin reads low. The override tables keep the buffer on for an enabled pin change
   * interrupt, while DIDR's description says that PIN always reads 0. Here the interrupt comes, and PIN reads 0.
   */
  enableInput(on: boolean): void {
    this.state.inputEnabled = on;
    this.port.input.stir(this.mask);
  }

  /** Off until it is enabled, and again after a reset. An analog watch goes past the input buffer. */
  watch(listener: EdgeListener, options: Omit<WatchOptions, 'state'> = {}): Watch {
    const heard: EdgeListener = (high, time) => {
      if (this.state.inputEnabled || options.analog) listener(high, time);
    };
    return this.net.watch(heard, { ...options, state: this.mcu.domain.state({ on: false, lazy: false }) });
  }

  onDirectionChange(listener: () => void): void {
    this.directionListeners.push(listener);
  }

  /** Its own, or that of a pin that is wired to it. */
  beforePullUpChange(listener: () => void): void {
    for (const { port, mask } of pinsOn.get(this.net) ?? []) port.beforePullUpChange(mask, listener);
  }

  /** An alternate function. Give a waveform if its level moves by itself. */
  addOverride(waveform?: Waveform): Override {
    const override = new Override(this.mcu, this);
    this.overrides.push(override);
    if (waveform) this.net.addWaveform(waveform);
    if (this.overrides.length === 2) this.whileShared = this.watch(() => {});
    return override;
  }

  /** Just before an override takes its level, or lets go of it. */
  reviewSharing(change: 1 | -1): void {
    const levels = this.overrides.filter(({ state }) => state.level !== undefined).length;
    this.whileShared?.enable(levels + change > 1);
  }

  directionChanged(): void {
    for (const listener of this.directionListeners) listener();
  }

  /** For one that is an output already. */
  swing(volts: number): void {
    this.driver.setVolts(volts, this.scheduler.now);
  }

  update(time = this.scheduler.now): void {
    const { port, mask, driver, overrides } = this;
    const portBit = port.output.has(mask);
    let output = port.direction.has(mask);
    let level: boolean | undefined;
    for (let i = 0; i < overrides.length; i++) {
      const { state } = overrides[i];
      output = state.output ?? output;
      // Two functions on one pin, such as MOSI and OC2A, are ORed.
      if (state.level !== undefined) level ||= state.level;
    }
    port.setPlainOutput(mask, output && level === undefined);
    if (output) driver.drive((level ?? portBit) ? SUPPLY_VOLTS : 0, Strength.output, 1, time);
    else if (portBit && !port.control.has(PUD))
      driver.drive(SUPPLY_VOLTS, Strength.resistive, PULL_UP_OHMS, time);
    else driver.drive(0, Strength.released, 1, time);
  }
}

/** A peripheral's hold on a pin: the datasheet's DDOE, DDOV, PVOE and PVOV. A reset lets go. */
export class Override {
  readonly state;

  constructor(
    mcu: Mcu,
    private readonly pin: Pin,
  ) {
    this.state = mcu.domain.state({
      output: undefined as boolean | undefined,
      level: undefined as boolean | undefined,
    });
  }

  /** Undefined leaves the direction to DDR, or the level to PORT. An input keeps the pull-up that PORT asks for. */
  set(output: boolean | undefined, level: boolean | undefined): void {
    if ((level === undefined) !== (this.state.level === undefined))
      this.pin.reviewSharing(level === undefined ? -1 : 1);
    this.state.output = output;
    this.state.level = level;
    this.pin.update();
  }

  release(): void {
    this.set(undefined, undefined);
  }

  /** A waveform went to this level, from the other one, at `time`. Earlier edges may have been skipped. */
  edge(high: boolean, time: number): void {
    if (this.state.level === high) this.moveTo(!high, time - 1);
    this.moveTo(high, time);
  }

  private moveTo(high: boolean, time: number): void {
    this.state.level = high;
    this.pin.update(time);
  }
}
