import type { LogFile } from '../files/log-file.ts';
import { printable } from '../text.ts';

const BATCH_BYTES = 16 * 1024;
const FLUSH_EVERY_MS = 100;
const LF = 0x0a;

/** Copies a board's output to stdout and a log, in batches: it comes a byte at a time, and there may be megabytes. */
export class SerialEcho {
  private readonly batch = Buffer.alloc(BATCH_BYTES);
  private readonly decoder = new TextDecoder();
  private length = 0;
  private lastByte = LF;
  private readonly timer = setInterval(() => this.flushOnTimer(), FLUSH_EVERY_MS);

  constructor(private readonly log: LogFile | undefined) {}

  write(bytes: Uint8Array): void {
    for (const byte of bytes) {
      if (this.length === BATCH_BYTES) this.flush();
      this.batch[this.length++] = byte;
      this.lastByte = byte;
    }
  }

  /** Leaves a terminal's cursor at the start of a line, ready for a message. */
  finishRun(): void {
    this.flush();
    if (this.lastByte !== LF && process.stdout.isTTY) process.stdout.write('\n');
    this.lastByte = LF;
  }

  close(): void {
    clearInterval(this.timer);
    this.log?.close();
  }

  private flushOnTimer(): void {
    try {
      this.flush();
    } catch {
      // The batch is kept, so the same failure reaches a caller at the next flush.
    }
  }

  private flush(): void {
    const bytes = Buffer.from(this.batch.subarray(0, this.length));
    this.log?.write(bytes);
    this.length = 0;
    if (!process.stdout.isTTY) process.stdout.write(bytes);
    else process.stdout.write(this.decoder.decode(bytes, { stream: true }).replace(/[^\r\n]+/g, printable));
  }
}
