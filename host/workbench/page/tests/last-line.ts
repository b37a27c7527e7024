import type { OutputChange } from '../../board-calls.ts';
import { escaped } from './escapes.ts';

const KEPT_BYTES = 512;
const LONGEST_LINE_BYTES = 120;
const [LF, CR, SPACE] = [0x0a, 0x0d, 0x20];

const isLineEnd = (byte: number): boolean => byte === LF || byte === CR;

/** Follows the output, to offer its last line that is not blank. */
export class LastLine {
  /** With escapes. */
  text = '';
  private tail: Uint8Array = new Uint8Array();

  hear({ replaces, bytes }: OutputChange): void {
    if (!replaces && bytes.length === 0) return;
    this.tail = Uint8Array.of(...(replaces ? [] : this.tail), ...bytes.subarray(-KEPT_BYTES)).slice(
      -KEPT_BYTES,
    );
    const { tail } = this;
    const last = tail.findLastIndex((byte) => !isLineEnd(byte) && byte !== SPACE);
    const line = tail.subarray(tail.subarray(0, last + 1).findLastIndex(isLineEnd) + 1);
    const length = line.findIndex(isLineEnd);
    this.text =
      last < 0
        ? ''
        : escaped(line.subarray(0, length < 0 ? undefined : length).subarray(-LONGEST_LINE_BYTES));
  }
}
