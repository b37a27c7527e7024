/** Something that is to happen at a time. Its callback is told the time for which it was set. */
export interface Alarm {
  readonly name: string;
  /** Infinity while it is not set. */
  readonly due: number;
  /** Replaces any earlier setting. A time in the past means now, and Infinity cancels. */
  set(due: number): void;
  cancel(): void;
  /** Whether it would have rung by now, had it been set for this time in advance. */
  wouldHaveRung(due: number): boolean;
}

export const NEVER = Number.POSITIVE_INFINITY;
const LAST_RANK = 0x3fff_ffff;

class Entry implements Alarm {
  due = NEVER;
  later: Entry | undefined = undefined;

  constructor(
    private readonly scheduler: Scheduler,
    readonly name: string,
    readonly rank: number,
    readonly ring: (due: number) => void,
  ) {}

  set(due: number): void {
    if (due !== this.due) this.scheduler.move(this, due);
  }

  cancel(): void {
    this.set(NEVER);
  }

  wouldHaveRung(due: number): boolean {
    const { now, rankReached } = this.scheduler;
    return due < now || (due === now && this.rank <= rankReached);
  }
}

/** Board time, in ticks of the crystal since power-on. Alarms of one tick ring in the order of their making. */
export class Scheduler {
  now = 0;
  nextDue = NEVER;
  /** What happens now is an alarm's doing, and not the current instruction's. */
  isRinging = false;
  /** How many alarms have rung, in 30 bits. It is no part of the board's state. */
  rings = 0;
  /** How far the alarms of this tick have got. */
  rankReached = LAST_RANK;

  private readonly entries: Entry[] = [];
  /** Only a few are ever set at once, so a sorted list beats a heap. */
  private first: Entry | undefined = undefined;

  /** Of the alarm after the next. */
  get secondDue(): number {
    return this.first?.later?.due ?? NEVER;
  }

  alarm(name: string, ring: (due: number) => void): Alarm {
    const entry = new Entry(this, name, this.entries.length, ring);
    this.entries.push(entry);
    return entry;
  }

  /** Rings every alarm that is due by `time`, each at its own time. */
  runUntil(time: number): void {
    while (this.nextDue <= time) {
      const entry = this.first as Entry;
      const { due } = entry;
      this.first = entry.later;
      this.nextDue = this.first === undefined ? NEVER : this.first.due;
      entry.due = NEVER;
      if (due > this.now || entry.rank > this.rankReached) this.rankReached = entry.rank;
      this.now = due;
      this.rings = (this.rings + 1) & 0x3fff_ffff;
      this.isRinging = true;
      entry.ring(due);
      this.isRinging = false;
    }
    this.rankReached = LAST_RANK;
    if (time > this.now) this.now = time;
  }

  move(entry: Entry, due: number): void {
    if (entry.due !== NEVER) this.unlink(entry);
    entry.due = Math.max(due, this.now);
    if (due !== NEVER) this.link(entry);
    this.nextDue = this.first === undefined ? NEVER : this.first.due;
  }

  dueTimes(): number[] {
    return this.entries.map(({ due }) => due);
  }

  restore(now: number, dueTimes: number[]): void {
    this.now = now;
    for (const entry of this.entries) entry.set(dueTimes[entry.rank]);
  }

  private unlink(entry: Entry): void {
    if (this.first === entry) this.first = entry.later;
    else for (let at = this.first; at; at = at.later) if (at.later === entry) at.later = entry.later;
  }

  private link(entry: Entry): void {
    let before: Entry | undefined;
    let after = this.first;
    while (after && (after.due < entry.due || (after.due === entry.due && after.rank < entry.rank))) {
      before = after;
      after = after.later;
    }
    entry.later = after;
    if (before) before.later = entry;
    else this.first = entry;
  }
}
