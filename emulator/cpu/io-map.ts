import type { Kernel } from '../kernel/kernel.ts';
import type { Exchange } from './exchange.ts';
import { FIRST_IO, SPL, SREG } from './memory-map.ts';

/** A promise that, until an alarm or a write to any peripheral, a register only counts upwards at a steady rate. */
export interface Climb {
  /** With its high byte, if it has one. */
  count: number;
  /** A power of two. */
  cyclesPerStep: number;
  cyclesToStep: number;
  /** It holds for fewer cycles than this. */
  cycles: number;
}

export interface RegisterSpec {
  /** After a reset. */
  initial?: number;
  /** The bits that firmware sets and clears. Any others are read-only, or strobes that `afterWrite` looks for. */
  writable?: number;
  /** The flags that firmware clears by writing a one. */
  clearable?: number;
  /** For a register that is computed when read, or whose reading has an effect. Others are read like memory. */
  read?(): number;
  /** Asked just after `read`, so that translated code can work out the next reads by itself. */
  climb?(): Climb | undefined;
  /** For the low byte of a 16-bit count that climbs: the address at which a read leaves the high byte. */
  latchesInto?: number;
  /** While this returns false, as under power reduction, writes are dropped and reads give 0. */
  isPowered?(): boolean;
  /** `mask` is the one bit of an SBI or CBI, or else 0xff. */
  beforeWrite?(value: number, mask: number): void;
  /** `ones` are the bits written as 1: for SBI just its own, and for CBI none. Otherwise it is the whole byte. */
  afterWrite?(old: number, ones: number): void;
  /** The write handlers care only for changes of the writable bits, so a write that changes none may go unheard. */
  onlyChanges?: boolean;
  /** Writing ones here does nothing but invert those bits of the register at this address, as PINx does to PORTx. */
  toggles?: number;
  /** A write here does nothing but store its byte at this address, which is plain memory while it has power. */
  storesInto?: number;
  /**
   * Offered a write of translated code, before the chip has been brought up to its time. Returns whether it has done
   * all that the write does, which it may only if that is to store the value and to note it for later.
   */
  queueWrite?(value: number, time: number): boolean;
  /** The address of a register that shows what is written here, as PINx shows PORTx. See `Register.markFresh`. */
  shownAt?: number;
  /** Told of every deferred change of the bits that are overheard, in order, and before any handler is. */
  overhear?(changed: number, value: number, time: number): void;
}

/** In `IoMap.urgentBits`: the handlers must hear of every write, even of one that changes nothing. */
export const EVERY_WRITE = 0x100;

export interface Deferral {
  /** The handlers hear at least the last two changes of each, which tell when it last changed. */
  bits: number;
  /** Of these, they hear the last `CHANGES_KEPT`. */
  watchedBits: number;
  /** Every change of these goes to `RegisterSpec.overhear`. */
  overheardBits: number;
}

const NO_DEFERRAL: Deferral = { bits: 0, watchedBits: 0, overheardBits: 0 };
/** Input capture needs the most: three changes that may be in its synchroniser, and a whole pulse before them. */
export const CHANGES_KEPT = 6;

/** A peripheral's handle on one I/O register. What the peripheral itself does to it calls no handler. */
export class Register {
  constructor(
    private readonly io: IoMap,
    readonly address: number,
  ) {}

  get value(): number {
    return this.io.data[this.address];
  }

  set value(value: number) {
    this.io.data[this.address] = value;
  }

  has(mask: number): boolean {
    return (this.io.data[this.address] & mask) !== 0;
  }

  set(mask: number, on: boolean): void {
    const { data } = this.io;
    data[this.address] = on ? data[this.address] | mask : data[this.address] & ~mask;
  }

  /**
   * For a register with a `read` handler: says that `value` is right, and will be until `markStale`. Until then it
   * is read like memory, which is much faster and lets a loop that polls it be skipped. A deferred write that is
   * shown here makes it stale too, unless it changes only `copiedBits`, which follow it one cycle later.
   */
  markFresh(copiedBits = 0): void {
    this.io.plainReads[this.address] = 1;
    this.io.copiedBits[this.address] = copiedBits;
  }

  markStale(): void {
    this.io.plainReads[this.address] = 0;
  }

  /**
   * For a register with `onlyChanges`: lets translated code store changes of these bits, and call the handlers later.
   * They are called in order, each at its own board time, and before anything else looks at the chip. But they may
   * miss all but the last few changes of a bit, and they must not set an alarm, request an interrupt,
   * warn, or change a register that is read like memory. It holds until the next call, through resets and restores.
   */
  deferChanges(deferral: Deferral): void {
    this.io.deferChanges(this.address, deferral);
  }

  /** Lets a second peripheral hear of writes. */
  onWrite(afterWrite: (old: number, ones: number) => void): void {
    this.io.define(this.address, { writable: 0, afterWrite });
  }

  /** The same, for one that cares only for changes of the writable bits. */
  onChange(afterWrite: (old: number) => void): void {
    this.io.define(this.address, { writable: 0, afterWrite, onlyChanges: true });
  }
}

/** All that has been defined for one address. */
class Slot {
  initial = 0;
  writable = 0;
  clearable = 0;
  hearsEveryWrite = false;
  toggles: number | undefined = undefined;
  latchesInto: number | undefined = undefined;
  storesInto: number | undefined = undefined;
  queueWrite: RegisterSpec['queueWrite'] = undefined;
  shownAt = 0;
  overhear: RegisterSpec['overhear'] = undefined;
  read: (() => number) | undefined = undefined;
  climb: (() => Climb | undefined) | undefined = undefined;
  isPowered: (() => boolean) | undefined = undefined;
  readonly beforeWrite: ((value: number, mask: number) => void)[] = [];
  readonly afterWrite: ((old: number, ones: number) => void)[] = [];
}

const RESERVED = new Slot();

/** The I/O registers. An address that no peripheral has defined reads 0 and ignores writes. */
export class IoMap {
  /** For each address below SRAM, 1 while it can be read like memory. */
  plainReads: Uint8Array;
  /** For each of them, as given to `markFresh`. */
  copiedBits: Uint8Array;
  /** For each of them, the bits whose change its handlers must hear of at once, and perhaps `EVERY_WRITE`. */
  urgentBits: Uint16Array;
  /** For each of them, as in its `Deferral`. */
  readonly watchedBits: Uint8Array;
  readonly overheardBits: Uint8Array;
  /** Set by its peripheral, as the chip is built. */
  exchange: Exchange | undefined = undefined;

  private readonly slots: Slot[];
  private readonly unpowered: Uint8Array;

  constructor(
    kernel: Kernel,
    /** The whole data space. The fast engine moves it, so never keep a reference. */
    public data: Uint8Array,
    private readonly ramStart: number,
  ) {
    this.slots = new Array(ramStart).fill(RESERVED);
    this.plainReads = new Uint8Array(ramStart);
    this.copiedBits = new Uint8Array(ramStart);
    this.urgentBits = new Uint16Array(ramStart);
    this.watchedBits = new Uint8Array(ramStart);
    this.overheardBits = new Uint8Array(ramStart);
    this.unpowered = new Uint8Array(ramStart);
    for (let address = SPL; address <= SREG; address++) this.define(address, {});
    kernel.afterRestore(() => this.reviewReads());
  }

  /** Peripherals that share a register each define their own bits of it. */
  define(address: number, spec: RegisterSpec): Register {
    if (this.slots[address] === RESERVED) this.slots[address] = new Slot();
    const slot = this.slots[address];
    slot.initial |= spec.initial ?? 0;
    slot.writable |= spec.writable ?? 0xff & ~(spec.clearable ?? 0);
    slot.clearable |= spec.clearable ?? 0;
    slot.read ??= spec.read;
    slot.climb ??= spec.climb;
    slot.isPowered ??= spec.isPowered;
    if (spec.beforeWrite) slot.beforeWrite.push(spec.beforeWrite);
    if (spec.afterWrite) slot.afterWrite.push(spec.afterWrite);
    slot.overhear ??= spec.overhear;
    slot.toggles ??= spec.toggles;
    slot.latchesInto ??= spec.latchesInto;
    slot.storesInto ??= spec.storesInto;
    slot.queueWrite ??= spec.queueWrite;
    slot.shownAt ||= spec.shownAt ?? 0;
    slot.hearsEveryWrite ||= Boolean(
      spec.clearable || ((spec.beforeWrite ?? spec.afterWrite) && !spec.onlyChanges),
    );
    this.deferChanges(address, NO_DEFERRAL);
    return new Register(this, address);
  }

  deferChanges(address: number, { bits, watchedBits, overheardBits }: Deferral): void {
    this.watchedBits[address] = watchedBits;
    this.overheardBits[address] = overheardBits;
    this.urgentBits[address] = (this.slots[address].hearsEveryWrite ? EVERY_WRITE : 0) | (0xff & ~bits);
  }

  /** What has been defined for an address below SRAM. It never changes once the chip is built. */
  rules(address: number): Readonly<Slot> {
    return this.slots[address];
  }

  moveTables(plainReads: Uint8Array, copiedBits: Uint8Array, urgentBits: Uint16Array): void {
    copiedBits.set(this.copiedBits);
    plainReads.set(this.plainReads);
    urgentBits.set(this.urgentBits);
    this.plainReads = plainReads;
    this.copiedBits = copiedBits;
    this.urgentBits = urgentBits;
  }

  /** A register that another peripheral defines. */
  register(address: number): Register {
    return new Register(this, address);
  }

  hasReadHandler(address: number): boolean {
    return this.slots.at(address)?.read !== undefined;
  }

  /** Whether a read of this data address may ever be more than a read of memory. */
  mayCallOnRead(address: number): boolean {
    return this.hasReadHandler(address) || this.slots.at(address)?.isPowered !== undefined;
  }

  /** Whether a write to this data address only ever stores its byte. */
  isPlainMemory(address: number): boolean {
    if (address >= this.ramStart) return true;
    const { writable, isPowered, beforeWrite, afterWrite } = this.slots[address];
    return writable === 0xff && !isPowered && beforeWrite.length + afterWrite.length === 0;
  }

  read(address: number): number {
    if (this.plainReads[address] === 1) return this.data[address];
    const { read } = this.slots[address];
    if (this.unpowered[address] === 1) return 0;
    return read === undefined ? this.data[address] : read();
  }

  /** `mask` is the one bit of an SBI or CBI, or else 0xff. */
  write(address: number, value: number, mask: number): void {
    if (address >= this.ramStart) {
      this.data[address] = value;
      return;
    }
    const { writable, clearable, beforeWrite, afterWrite } = this.slots[address];
    if (this.unpowered[address] === 1) return;
    for (let i = 0; i < beforeWrite.length; i++) beforeWrite[i](value, mask);
    const old = this.data[address];
    const ones = value & mask;
    this.data[address] = (old & ~(writable & mask) & ~(ones & clearable)) | (ones & writable);
    for (let i = 0; i < afterWrite.length; i++) afterWrite[i](old, ones);
  }

  /** Works out afresh which registers have power, and which are read like memory. Call it when power changes. */
  reviewReads(): void {
    for (let address = FIRST_IO; address < this.ramStart; address++) {
      const { read, isPowered } = this.slots[address];
      const isOn = isPowered?.() ?? true;
      this.unpowered[address] = isOn ? 0 : 1;
      this.plainReads[address] = isOn && !read ? 1 : 0;
    }
  }

  reset(): void {
    for (let address = FIRST_IO; address < this.ramStart; address++)
      this.data[address] = this.slots[address].initial;
    this.reviewReads();
  }
}
