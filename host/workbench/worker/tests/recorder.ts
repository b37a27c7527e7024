import { UserError } from '../../../errors.ts';
import type { Claim, Recording, WrittenScenario } from '../../test-calls.ts';
import type { Session } from '../session.ts';
import { type Mark, markOf } from './marks.ts';
import { thinned, timelineOf } from './timeline.ts';
import { describeInput, shortened } from './wording.ts';
import { writeScenario } from './write-scenario.ts';

const MARK_LIMIT = 100;
/** Of board time. Writing a scenario plays all of it at least twice. */
const LONGEST_MINUTES = 10;
/** The list is made again at each move of a knob. */
const INPUTS_LISTED = 1000;
const ROWS_LISTED = 100;

/** Ids outlive a restart, so that the page never takes one recording for another. */
let lastMarkId = 0;

/** The marks of one session, which with its journal make a test. */
export class Recorder {
  private readonly ids = new Map<Mark, number>();
  private writing: AbortController | undefined;

  constructor(
    private readonly session: Session,
    private readonly isScripted: boolean,
    private readonly onChange: () => void,
  ) {
    session.onInput(onChange);
    session.onCut((ticks) => {
      for (const mark of this.marks) if (mark.ticks > ticks) this.ids.delete(mark);
      onChange();
    });
  }

  get recording(): Recording {
    const { isScripted, ids, marks } = this;
    const { journal, uno } = this.session;
    const from = Math.max(0, journal.length - INPUTS_LISTED);
    const latest = isScripted ? [] : thinned(timelineOf(journal, marks, from, journal.length), uno);
    // Every mark is listed, so that it can be removed.
    const older = timelineOf(journal, marks, 0, 0).filter((mark) => !latest.includes(mark));
    const all = [...older, ...latest];
    const listed = all.filter(({ kind }, index) => kind !== 'input' || index >= all.length - ROWS_LISTED);
    const rows = listed.map((entry) => ({
      timeMs: entry.ticks / uno.ticksPerMs,
      text: shortened(entry.kind === 'input' ? describeInput(entry.input) : entry.description),
      markId: entry.kind === 'input' ? undefined : ids.get(entry),
    }));
    return {
      rows,
      hasEarlierRows: from > 0 || listed.length < all.length,
      markIds: [...ids.values()],
      isScripted,
    };
  }

  mark(claim: Claim): string {
    const { session } = this;
    this.refuseIfScripted();
    if (session.hasCrashed) throw new UserError('The board has crashed, and a crash fails any test.');
    if (this.ids.size === MARK_LIMIT)
      throw new UserError(`A recording can have at most ${MARK_LIMIT} marks.`);
    if (session.timeMs > LONGEST_MINUTES * 60_000)
      throw new UserError(
        `A recording can last at most ${LONGEST_MINUTES} minutes of board time. Start again.`,
      );
    if (session.isJournalFull)
      throw new UserError('This run has had too many inputs to record. Start again.');
    const mark = markOf(claim, session);
    if (this.marks.some((other) => overlap(mark, other)))
      throw new UserError(
        'That text, or a part of it, is marked already. The board has not printed it again.',
      );
    this.ids.set(mark, ++lastMarkId);
    this.onChange();
    return shortened(mark.description);
  }

  remove(id: number): void {
    for (const [mark, each] of this.ids) if (each === id) this.ids.delete(mark);
    this.onChange();
  }

  /** Inputs after the last mark would test nothing, and are left out. */
  async write(): Promise<WrittenScenario> {
    const { marks, session } = this;
    this.refuseIfScripted();
    if (marks.length === 0)
      throw new UserError(
        'Mark something first, with "Mark state" or "Mark text". A test of inputs alone would check nothing.',
      );
    this.close();
    this.writing = new AbortController();
    const markIds = [...this.ids.values()];
    const entries = timelineOf(
      session.journal,
      marks,
      0,
      Math.max(...marks.map(({ inputCount }) => inputCount)),
    );
    return { ...(await writeScenario(session.project, entries, this.writing.signal)), markIds };
  }

  /** Ends any writing. */
  close(): void {
    this.writing?.abort(new UserError('The board started again before the scenario had been tried.'));
  }

  private refuseIfScripted(): void {
    if (this.isScripted)
      throw new UserError('A scenario has played this run. To record a test, start again.');
  }

  private get marks(): Mark[] {
    return [...this.ids.keys()];
  }
}

/** Each wait consumes its text, so no two can share a byte. */
function overlap(a: Mark, b: Mark): boolean {
  if (a.kind !== 'text' || b.kind !== 'text') return false;
  return a.start < b.start + b.bytes.length && b.start < a.start + a.bytes.length;
}
