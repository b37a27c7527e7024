/** Any bytes as one line that can be edited: `\n`, `\r`, `\xff` and `\\` stand for what a text box cannot hold. */
import { utf8 } from '../../../text.ts';

const NAMED: Record<string, string> = { '\n': 'n', '\r': 'r', '\\': '\\' };
const BYTES_NAMED: Record<string, number> = { n: 0x0a, r: 0x0d, '\\': 0x5c };
const ESCAPE = /\\(x[\da-fA-F]{2}|[nr\\])/;
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\ufffd]/u;
const LONGEST_CHARACTER_BYTES = 4;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function escaped(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; ) {
    const [character] =
      bytes[at] < 0x80
        ? String.fromCharCode(bytes[at])
        : decoder.decode(bytes.subarray(at, at + LONGEST_CHARACTER_BYTES));
    if (character in NAMED || UNSEEN.test(character)) {
      text += `\\${NAMED[character] ?? `x${bytes[at].toString(16).padStart(2, '0')}`}`;
      at++;
    } else {
      text += character;
      at += bytes[at] < 0x80 ? 1 : utf8(character).length;
    }
  }
  return text;
}

/** Any other backslash is itself. */
export function unescaped(text: string): Uint8Array {
  const pieces = text.split(ESCAPE);
  return Uint8Array.from(
    pieces.flatMap((piece, index) =>
      index % 2 === 0 ? [...utf8(piece)] : (BYTES_NAMED[piece] ?? Number.parseInt(piece.slice(1), 16)),
    ),
  );
}

export function unescapedText(text: string): string {
  return decoder.decode(unescaped(text));
}
