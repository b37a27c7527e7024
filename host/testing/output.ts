import { isUtf8 } from 'node:buffer';
import type { TextMatcher } from './matcher.ts';

/** Past this much unread output, the oldest is dropped. */
export const UNREAD_LIMIT_BYTES = 16 * 1024 * 1024;
/** How much output that has been read is still kept, for reports. */
const RECENT_BYTES = 16 * 1024;
/** How far back from new output a pattern's match may start. */
const PATTERN_REACH_BYTES = 1024;
const LF = 0x0a;

/** Text if the bytes are UTF-8, and otherwise a character a byte. */
const encodingOf = (bytes: Buffer): BufferEncoding => (isUtf8(bytes) ? 'utf8' : 'latin1');

/** What the board has printed: one buffer that waits consume in order. Positions count from power-on. */
export class Output {
  /** The first byte that no wait has consumed. */
  unread = 0;
  end = 0;
  /** Output was dropped before any wait had looked at it. */
  overflowed = false;

  private buffer = Buffer.alloc(1024);
  private start = 0;
  private examined = 0;
  private resetAt = 0;

  get endsLine(): boolean {
    return this.end === 0 || this.buffer[this.end - this.start - 1] === LF;
  }

  append(bytes: Uint8Array): void {
    if (this.end - this.start + bytes.length > this.buffer.length) this.makeRoom(bytes.length);
    for (const byte of bytes) this.buffer[this.end++ - this.start] = byte;
  }

  /** Consumes the output up to a position, and returns it. */
  take(until = this.end): string {
    const text = this.text(this.unread, until);
    this.discard(until);
    return text;
  }

  discard(until = this.end): void {
    this.unread = until;
    this.examined = until;
  }

  /** What follows a reset starts a line, whatever came before. */
  noteReset(): void {
    this.discard();
    this.resetAt = this.end;
  }

  recent(limitBytes = RECENT_BYTES): string {
    return this.text(Math.max(this.start, this.end - limitBytes), this.end);
  }

  /** A new wait looks at all the unread output again. */
  rewind(): void {
    this.examined = this.unread;
  }

  /** Feeds new output to the matcher, and consumes and returns it up to the end of a match. */
  findText(matcher: TextMatcher): string | undefined {
    while (!matcher.found && this.examined < this.end)
      matcher.feed(this.buffer[this.examined++ - this.start]);
    return matcher.found ? this.take(this.examined) : undefined;
  }

  /**
   * Tries a global pattern on new output. While a line is still arriving, a match that reaches its end may yet
   * grow (`\d+` has seen only the first digit), so it counts only once the output has `paused`.
   */
  findPattern(pattern: RegExp, paused: boolean): RegExpExecArray | undefined {
    const settled = paused || this.endsLine;
    if (!settled && this.end - this.examined < PATTERN_REACH_BYTES) return undefined;
    const from = this.windowStart();
    const window = this.slice(from, this.end);
    const encoding = encodingOf(window);
    pattern.lastIndex = window.toString(encoding, 0, Math.max(0, this.unread - from)).length;
    const match = pattern.exec(window.toString(encoding));
    this.examined = this.end;
    if (!match) return undefined;
    const matchEnd = from + Buffer.byteLength(match.input.slice(0, match.index + match[0].length), encoding);
    if (!settled && matchEnd === this.end) return undefined;
    this.discard(matchEnd);
    return match;
  }

  /** At the start of a line where there is one, so that `^` keeps its meaning. */
  private windowStart(): number {
    const from = Math.max(this.unread, this.examined - PATTERN_REACH_BYTES);
    const earliest = Math.max(this.start, this.resetAt, from - PATTERN_REACH_BYTES);
    return earliest + this.slice(earliest, from).lastIndexOf(LF) + 1;
  }

  private slice(from: number, until: number): Buffer {
    return this.buffer.subarray(from - this.start, until - this.start);
  }

  private text(from: number, until: number): string {
    const bytes = this.slice(from, until);
    return bytes.toString(encodingOf(bytes));
  }

  private makeRoom(extra: number): void {
    this.unread = Math.max(this.unread, this.end - UNREAD_LIMIT_BYTES);
    this.overflowed ||= this.examined < this.unread;
    this.examined = Math.max(this.examined, this.unread);
    const from = Math.max(this.start, Math.min(this.unread, this.end - RECENT_BYTES));
    const kept = this.slice(from, this.end);
    const wanted = Math.ceil(1.5 * (kept.length + extra));
    if (wanted > this.buffer.length) this.buffer = Buffer.alloc(wanted);
    kept.copy(this.buffer);
    this.start = from;
  }
}
