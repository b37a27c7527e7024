import type { EmulatorOptions, Uno } from '../../board/power-on.ts';
import { type Supervisor, supervise } from '../../board/supervisor.ts';
import type { Tool } from '../../board/tool.ts';
import type { Input } from '../board-calls.ts';
import type { OpenProject } from './open-project.ts';
import { Pace } from './pace.ts';
import { Session } from './session.ts';

/** Between frames, which come sooner while the page is on show. */
const TICK_MS = 25;
/** The longest that a call from the page waits for the board, give or take a slice. */
const TURN_MS = 8;
const SLICE_MS = 2;

/** Something other than a person that works the board, through a link of its own. */
export interface Script {
  /** Powers on the board, with these options. */
  build(options: EmulatorOptions): Uno;
  /** The person has taken over, with an input, a seek or a restart. The link must not run the board again. */
  interrupt(): void;
}

/** Keeps a session to the wall clock, at the chosen speed. While it is still, no timer is set. */
export class Player {
  session!: Session;
  life = 0;
  isPaused = false;
  readonly pace = new Pace();

  private script: (Script & { supervisor: Supervisor }) | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly sessionListeners: ((session: Session) => void)[] = [];

  constructor(readonly project: OpenProject) {
    this.restart();
  }

  get isScripted(): boolean {
    return this.script !== undefined;
  }

  /** A script has yet to see a crash. */
  get isStill(): boolean {
    const { session } = this;
    return this.isPaused || (session.hasCrashed && !session.isInPast && !this.script);
  }

  /** Calls the listener with this session, and with each later one before it runs. */
  onSession(listener: (session: Session) => void): void {
    this.sessionListeners.push(listener);
    listener(this.session);
  }

  restart(): void {
    this.interruptScript();
    this.begin(new Session(this.project));
  }

  /** Restarts, and lets the script run the board, though never ahead of the wall clock or while paused. */
  startScript(script: Script): void {
    this.interruptScript();
    const player = this;
    const supervisor: Supervisor = {
      get isHolding(): boolean {
        const { session, pace, isPaused } = player;
        return isPaused || (!session.hasCrashed && session.timeMs >= pace.dueMs);
      },
      onRelease() {},
      run: (untilTicks) => this.runSlice(untilTicks),
      async conclude() {},
    };
    const tool: Tool = { attach: (uno) => supervise(uno, supervisor), finish() {} };
    this.script = { ...script, supervisor };
    this.isPaused = false;
    this.begin(new Session(this.project, [tool], script.build));
  }

  /** Pauses where the script has left the board. */
  endScript(): void {
    this.script = undefined;
    this.isPaused = true;
    this.resume();
  }

  give(input: Input): void {
    this.interruptScript();
    this.catchUp();
    const wasStill = this.isStill;
    this.session.give(input);
    if (wasStill) this.resume();
  }

  setPaused(isPaused: boolean): void {
    this.catchUp();
    this.isPaused = isPaused;
    this.resume();
  }

  setSpeed(speed: number): void {
    this.catchUp();
    this.pace.speed = speed;
    this.resume();
  }

  seek(timeMs: number): void {
    const { session } = this;
    this.interruptScript();
    this.isPaused = true;
    session.seek(Math.round(timeMs * session.uno.ticksPerMs));
    this.resume();
  }

  /** Runs the board towards the wall clock's time, for one turn at most. */
  catchUp(): void {
    clearTimeout(this.timer);
    if (this.isStill) return;
    const { session, pace } = this;
    pace.update(session.timeMs);
    const endMs = performance.now() + TURN_MS;
    const isBehind = (): boolean => !this.isStill && session.timeMs < pace.dueMs;
    if (this.script) this.script.supervisor.onRelease();
    else while (isBehind() && performance.now() < endMs) this.runSlice(Number.POSITIVE_INFINITY);
    this.timer = setTimeout(() => this.catchUp(), isBehind() && !this.script ? 0 : TICK_MS);
  }

  private runSlice(untilTicks: number): boolean {
    const { session } = this;
    const endMs = Math.min(this.pace.dueMs, session.timeMs + SLICE_MS);
    const endTicks = Math.max(session.uno.ticks + 1, Math.ceil(endMs * session.uno.ticksPerMs));
    return session.run(Math.min(untilTicks, endTicks));
  }

  private begin(session: Session): void {
    this.session = session;
    this.life++;
    for (const listener of this.sessionListeners) listener(session);
    this.resume();
  }

  /** Time that has passed on the wall until now is not owed to the board. */
  private resume(): void {
    clearTimeout(this.timer);
    this.pace.start(this.session.timeMs);
    if (!this.isStill) this.timer = setTimeout(() => this.catchUp(), 0);
  }

  private interruptScript(): void {
    const { script } = this;
    this.script = undefined;
    script?.interrupt();
  }
}
