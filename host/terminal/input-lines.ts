import { decodeUtf8OrAnsi, sniffEncoding } from '../files/encoding.ts';

/** Far past what the board accepts. The rest of a line is dropped as it arrives, however long it is. */
const KEPT_PER_LINE = 4096;

/**
 * The lines of a pipe or a file, in any encoding that Notepad or PowerShell writes. Each is yielded as
 * soon as it ends, so that a program can wait for the reply before it writes the next.
 */
export async function* inputLines(input: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let line = '';
  let afterCr = false;
  const finished = (): string => decodeUtf8OrAnsi(Buffer.from(line, 'latin1'));
  for await (const chunk of withoutUtf16(input)) {
    for (const piece of chunk.toString('latin1').split(/([\r\n])/)) {
      if (piece === '') continue;
      if (piece !== '\r' && piece !== '\n') {
        line = (line + piece).slice(0, KEPT_PER_LINE);
      } else if (piece === '\r' || !afterCr) {
        yield finished();
        line = '';
      }
      afterCr = piece === '\r';
    }
  }
  // A DOS end-of-file mark, or a byte order mark with nothing after it, is not a line.
  if (finished().replace('\x1a', '') !== '') yield finished();
}

/** Re-encodes UTF-16 as UTF-8, and passes anything else through. */
async function* withoutUtf16(input: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let start = Buffer.alloc(0);
  let recode: ((bytes: Uint8Array) => Buffer) | undefined;
  for await (const chunk of input) {
    if (recode) {
      yield recode(chunk);
      continue;
    }
    start = Buffer.concat([start, chunk]);
    // Telling takes two bytes, but a lone line ending cannot wait for another.
    if (start.length < 2 && !/[\r\n]/.test(start.toString('latin1'))) continue;
    const encoding = sniffEncoding(start);
    const decoder = new TextDecoder(encoding);
    recode = (bytes) =>
      encoding === 'utf-8' ? Buffer.from(bytes) : Buffer.from(decoder.decode(bytes, { stream: true }));
    yield recode(start);
  }
  if (!recode) yield start;
}
