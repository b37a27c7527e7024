import { printable } from '../../../text.ts';
import type { OutputChange } from '../../board-calls.ts';

/** Less than the worker sends when it replaces the output, so a shorter replacement starts at power-on. */
export const KEPT_CHARACTERS = 60_000;
const OPENING_CHARACTERS = 2000;
/** How far to look for the start of a line, when text has to be cut. */
const LONGEST_PART_LINE = 1000;

export interface TextChange {
  /** Forget what came before. */
  replaces: boolean;
  text: string;
}

/** The latest of what the board has printed, as printable text whose lines end in LF. */
export class Transcript {
  /** The first that was printed, which may name a plot's columns. */
  opening = '';

  private text = '';
  /** Places count the characters that there have ever been. */
  private end = 0;
  private replacements = 0;
  private isOpening = true;
  private decoder = new TextDecoder();
  private endsInCr = false;
  private readonly listeners = new Set<() => void>();

  take({ replaces, bytes }: OutputChange): void {
    if (!replaces && bytes.length === 0) return;
    const isCut = replaces && bytes.length >= KEPT_CHARACTERS;
    if (replaces) this.startAgain(isCut);
    const text = this.decode(bytes);
    if (this.isOpening) this.opening += text.slice(0, OPENING_CHARACTERS - this.opening.length);
    this.text += text;
    this.end += text.length;
    if (isCut || this.text.length > KEPT_CHARACTERS)
      this.text = fromLineStart(this.text.slice(-KEPT_CHARACTERS));
    this.tell();
  }

  clear(): void {
    this.text = '';
    this.replacements++;
    this.tell();
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Each reader goes at its own pace. */
  reader(): TranscriptReader {
    let [place, replacements] = [0, -1];
    const isReplaced = (): boolean => replacements !== this.replacements;
    return {
      isReplaced,
      read: () => {
        const unread = this.end - place;
        const replaces = isReplaced() || unread > this.text.length;
        [place, replacements] = [this.end, this.replacements];
        return { replaces, text: replaces ? this.text : this.text.slice(this.text.length - unread) };
      },
    };
  }

  private startAgain(isCut: boolean): void {
    this.text = '';
    this.replacements++;
    this.decoder = new TextDecoder();
    this.endsInCr = false;
    this.isOpening = !isCut;
    if (!isCut) this.opening = '';
  }

  private decode(bytes: Uint8Array): string {
    const text = this.decoder.decode(bytes, { stream: true });
    const start = this.endsInCr && text.startsWith('\n') ? 1 : 0;
    if (text) this.endsInCr = text.endsWith('\r');
    return text
      .slice(start)
      .split(/\r\n?|\n/)
      .map(printable)
      .join('\n');
  }

  private tell(): void {
    for (const listener of this.listeners) listener();
  }
}

export interface TranscriptReader {
  /** Since the last read, time has gone back or the text has been cleared. */
  isReplaced(): boolean;
  /** What has come since the last read. It also replaces if some of that is no longer kept. */
  read(): TextChange;
}

function fromLineStart(text: string): string {
  return text.slice(text.slice(0, LONGEST_PART_LINE).indexOf('\n') + 1);
}
