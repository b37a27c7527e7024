import type { Core } from '../cpu/core.ts';
import { CHANGES_KEPT } from '../cpu/io-map.ts';
import { Cell, DEFERRED_BYTES, Deferred } from './layout.ts';

/** The writes that WebAssembly has stored without telling their handlers: see `Register.deferChanges`. */
export class DeferredWrites {
  private readonly log: DataView;
  private readonly kept = new Uint16Array(DEFERRED_BYTES / Deferred.bytes);
  /** For each register, `CHANGES_KEPT` bytes: byte n has the bits that have changed more than n times. */
  private readonly changes: Uint8Array;

  constructor(
    private readonly cpu: Core,
    buffer: ArrayBuffer,
  ) {
    this.log = new DataView(buffer, Cell.deferred, DEFERRED_BYTES);
    this.changes = new Uint8Array(cpu.memory.ramStart * CHANGES_KEPT);
  }

  /** Takes back the log's writes, and makes those that matter again, each at its own time. None is after `nowCycle`. */
  replay(bytes: number, nowCycle: number): void {
    const { log, kept, changes } = this;
    const { data, io, scheduler, clock } = this.cpu;
    let count = 0;
    for (let at = bytes - Deferred.bytes; at >= 0; at -= Deferred.bytes) {
      const address = log.getUint16(at + Deferred.address, true);
      const changed = log.getUint8(at + Deferred.changed);
      const first = address * CHANGES_KEPT;
      data[address] ^= changed;
      if ((changed & ~changes[first + CHANGES_KEPT - 1]) === 0) continue;
      for (let n = CHANGES_KEPT - 1; n > 0; n--) changes[first + n] |= changes[first + n - 1] & changed;
      changes[first] |= changed;
      kept[count++] = at;
    }
    while (count > 0) {
      const at = kept[--count];
      const address = log.getUint16(at + Deferred.address, true);
      const cyclesAgo = (nowCycle - log.getInt32(at + Deferred.cycle, true)) | 0;
      for (let n = 0; n < CHANGES_KEPT; n++) changes[address * CHANGES_KEPT + n] = 0;
      scheduler.runUntil(clock.timeOf(nowCycle - cyclesAgo));
      io.write(address, log.getUint8(at + Deferred.value), 0xff);
    }
  }
}
