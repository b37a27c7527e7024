import { InputError, UserError } from '../errors.ts';
import { SUPPLY_VOLTS } from '../link/board.ts';
import { EmulatedLink } from '../link/emulated.ts';
import { FirmwareStopped, isHalt, type Link } from '../link/link.ts';
import { printable, utf8 } from '../text.ts';
import type { Board, Pin, WaitOptions } from './api.d.ts';
import { TextMatcher } from './matcher.ts';
import { Output, UNREAD_LIMIT_BYTES } from './output.ts';
import { PIN_NAMES, pinNumber } from './pins.ts';

const DEFAULT_TIMEOUT_MS = 30_000;
/** Longer than a byte takes at 600 baud, and than a USB bridge holds one back. */
const PAUSE_MS = 20;
const LAST_OUTPUT_BYTES = 600;
const LAST_OUTPUT_LINES = 8;

/** An expectation that did not hold. The message gives the board time and the last output. */
export class Failure extends UserError {}

export class WaitTimedOut extends Failure {}

export const quoted = (wanted: string | RegExp): string =>
  printable(typeof wanted === 'string' ? JSON.stringify(wanted) : String(wanted));

/** Drives a board under test, emulated or real. The `test` command and the library are both this. */
export class Harness implements Board {
  readonly output = new Output();
  /** Sees every byte from the board, once. What it throws ends the current wait. */
  onOutput: (bytes: Uint8Array) => void = () => {};

  private readonly startMs: number;
  private running = false;

  /** `reconnect` replaces the reset button, for a port that may have no DTR. */
  constructor(
    private link: Link,
    private readonly reconnect?: () => Promise<Link>,
  ) {
    this.startMs = link.now();
  }

  get timeMs(): number {
    return this.link.now() - this.startMs;
  }

  get unsentBytes(): number {
    return this.link.unsentBytes;
  }

  send(data: string | Uint8Array): void {
    // The library's callers may have no type checker.
    if (typeof data !== 'string' && !ArrayBuffer.isView(data))
      throw new InputError('send takes text or a Uint8Array.');
    this.link.write(typeof data === 'string' ? utf8(data) : data);
  }

  waitFor(text: string, options?: WaitOptions): Promise<string>;
  waitFor(pattern: RegExp, options?: WaitOptions): Promise<RegExpExecArray>;
  waitFor(wanted: string | RegExp, options?: WaitOptions): Promise<string | RegExpExecArray>;
  async waitFor(wanted: string | RegExp, options: WaitOptions = {}): Promise<string | RegExpExecArray> {
    if (typeof wanted !== 'string' && !wanted?.source)
      throw new InputError('waitFor takes text or a RegExp.');
    if (typeof options !== 'object' || Object.keys(options).some((key) => key !== 'timeoutMs')) {
      throw new InputError('The one option of waitFor is { timeoutMs }.');
    }
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    const expected = `Expected ${quoted(wanted)}`;
    const find = this.finder(wanted);
    try {
      const found = await this.runUntil(find, timeoutMs, typeof wanted !== 'string');
      if (found !== undefined) return found;
    } catch (error) {
      if (!(error instanceof FirmwareStopped)) throw error;
      return find(true) ?? Promise.reject(new Failure(this.explain(`${expected}. ${error.message}`)));
    }
    throw new WaitTimedOut(this.explain(`${expected}, and timed out.`));
  }

  async advance(ms: number): Promise<void> {
    const untilMs = this.link.now() + ms;
    try {
      await this.runUntil(() => undefined, ms);
    } catch (error) {
      if (isHalt(error)) return this.emulator.idleUntil(untilMs);
      throw error instanceof FirmwareStopped ? new Failure(this.explain(error.message)) : error;
    }
  }

  takeOutput(): string {
    return this.output.take();
  }

  readPin(pin: Pin): boolean {
    return this.emulator.uno.pins.isHigh(checkedPin(pin));
  }

  setPin(pin: Pin, high: boolean | null): void {
    this.emulator.uno.pins.apply(checkedPin(pin), high === null ? undefined : high ? SUPPLY_VOLTS : 0);
  }

  setVoltage(pin: Pin, volts: number): void {
    if (!(volts >= 0 && volts <= SUPPLY_VOLTS)) throw new InputError(`A pin takes 0 to 5 V, not ${volts}.`);
    this.emulator.uno.pins.apply(checkedPin(pin), volts);
  }

  readEeprom(): Uint8Array {
    return this.emulator.uno.eeprom.slice();
  }

  async reset(): Promise<void> {
    if (this.reconnect) {
      await this.link.close();
      this.link = await this.reconnect();
    } else {
      await this.link.reset();
    }
    this.output.noteReset();
  }

  close(): Promise<void> {
    return this.link.close();
  }

  /**
   * Runs the board until `check` returns something, or for `timeoutMs`. It is called after all new
   * output; with `notePauses`, also once when the output has paused.
   */
  async runUntil<T>(
    check: (paused: boolean) => T | undefined,
    timeoutMs: number,
    notePauses = false,
  ): Promise<T | undefined> {
    if (!(timeoutMs >= 0)) throw new InputError(`A time must be 0 ms or more, not ${timeoutMs}.`);
    if (this.running) throw new InputError('The board is already running. Await each waitFor and advance.');
    const { link } = this;
    const deadlineMs = link.now() + timeoutMs;
    this.running = true;
    try {
      for (let paused = false; ; ) {
        const leftMs = deadlineMs - link.now();
        const result = check(paused || leftMs <= 0);
        if (result !== undefined || leftMs <= 0) return result;
        const bytes = await link.read(notePauses && !paused ? Math.min(leftMs, PAUSE_MS) : leftMs);
        paused = bytes.length === 0;
        this.output.append(bytes);
        this.onOutput(bytes);
      }
    } finally {
      this.running = false;
    }
  }

  /** A problem, followed by the board time and the last output. */
  explain(problem: string): string {
    const lines = this.output
      .recent(LAST_OUTPUT_BYTES)
      .replace(/\r?\n$/, '')
      .split(/\r?\n/);
    const last = lines.slice(-LAST_OUTPUT_LINES).map((line) => `  | ${printable(line)}`);
    return [
      problem,
      ...(this.output.overflowed
        ? [`Only the last ${UNREAD_LIMIT_BYTES >> 20} MiB of unread output were kept.`]
        : []),
      `Board time: ${this.timeMs.toFixed(3)} ms`,
      ...(this.output.end === 0 ? ['The board has printed nothing.'] : ['Last output:', ...last]),
    ].join('\n');
  }

  private finder(wanted: string | RegExp): (paused: boolean) => string | RegExpExecArray | undefined {
    this.output.rewind();
    if (typeof wanted === 'string') {
      const matcher = new TextMatcher(wanted);
      return () => this.output.findText(matcher);
    }
    // A copy, which is global so that it can be told where to start.
    const pattern = new RegExp(wanted.source, `${wanted.flags.replace(/[gy]/g, '')}g`);
    return (paused) => this.output.findPattern(pattern, paused);
  }

  private get emulator(): EmulatedLink {
    if (this.link instanceof EmulatedLink) return this.link;
    throw new InputError('Pins and EEPROM can be reached only on the emulator, not through a port.');
  }
}

function checkedPin(name: Pin): number {
  const pin = pinNumber(name);
  if (pin === undefined) throw new InputError(`There is no pin ${name}: ${PIN_NAMES}.`);
  return pin;
}
