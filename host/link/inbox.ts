import { type CloseReason, LinkClosed } from './link.ts';

export const NO_BYTES = new Uint8Array(0);

/** A board that talks while nobody reads loses its oldest output past this. */
const UNREAD_LIMIT_BYTES = 1024 * 1024;
/** The longest delay that setTimeout takes. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The receiving half of a link: holds what has arrived until it is read, and knows why the link closed. */
export class Inbox {
  readonly closed: Promise<LinkClosed>;
  closure: LinkClosed | undefined = undefined;

  private chunks: Uint8Array[] = [];
  private unreadBytes = 0;
  private announceClosed: (closure: LinkClosed) => void = () => {};
  private wakeReader: () => void = () => {};

  constructor() {
    this.closed = new Promise((resolve) => {
      this.announceClosed = resolve;
    });
  }

  put(bytes: Uint8Array): void {
    if (this.closure || bytes.length === 0) return;
    this.chunks.push(bytes);
    this.unreadBytes += bytes.length;
    while (this.unreadBytes > UNREAD_LIMIT_BYTES) this.take();
    this.wake();
  }

  clear(): void {
    this.chunks = [];
    this.unreadBytes = 0;
  }

  /** The first reason stands. */
  close(reason: CloseReason, message: string): void {
    this.closure ??= new LinkClosed(reason, message);
    this.announceClosed(this.closure);
    this.wake();
  }

  /** `Link.read`, by the wall clock. */
  async read(timeoutMs: number): Promise<Uint8Array> {
    const deadline = performance.now() + timeoutMs;
    while (this.chunks.length === 0 && !this.closure && performance.now() < deadline) {
      await this.doze(deadline - performance.now());
    }
    if (this.chunks.length === 0 && this.closure) throw this.closure;
    return this.take();
  }

  /** Waits until `wake`, or for `ms`. */
  doze(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.min(ms, LONGEST_TIMER_MS));
      this.wakeReader = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  /** Lets the event loop turn once. A timer would idle for a millisecond, but a browser has nothing else. */
  letOthersRun(): Promise<void> {
    return typeof setImmediate === 'function'
      ? new Promise((resolve) => setImmediate(resolve))
      : this.doze(0);
  }

  wake(): void {
    this.wakeReader();
  }

  private take(): Uint8Array {
    const chunk = this.chunks.shift() ?? NO_BYTES;
    this.unreadBytes -= chunk.length;
    return chunk;
  }
}
