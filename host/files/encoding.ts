export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** Tells UTF-16, as Windows PowerShell saves it, by its byte order mark or by the zero beside an ASCII character. */
export function sniffEncoding([first, second]: Uint8Array): Encoding {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return 'utf-8';
}

/** Bytes 0x80 to 0x9f, where Windows-1252 differs from Latin-1. Node 20's TextDecoder does not know them. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Text that is not valid UTF-8 is taken for Windows-1252, which Notepad calls ANSI. */
export function decodeUtf8OrAnsi(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // As UTF-16, each byte is the Latin-1 character of its value.
    const wide = new Uint8Array(2 * bytes.length);
    for (let i = 0; i < bytes.length; i++) wide[2 * i] = bytes[i];
    return new TextDecoder('utf-16le')
      .decode(wide)
      .replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252[character.charCodeAt(0) - 0x80]);
  }
}

/** Undoes what copying a settings file from a page does: code fences, and no-break spaces before a value. */
export function tidyPasted(text: string): string {
  return text
    .replace(/^```\w*\s*?$/gm, '')
    .replace(/^[ \u00a0-]*([\w-]+[ \u00a0]*[:=][ \u00a0]*)?/gm, (start) => start.replaceAll('\u00a0', ' '));
}

/** A text file however it was saved, with LF endings and no byte order mark or DOS end-of-file mark. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = sniffEncoding(bytes);
  const text = encoding === 'utf-8' ? decodeUtf8OrAnsi(bytes) : new TextDecoder(encoding).decode(bytes);
  const [beforeEndMark] = text.split('\x1a', 1);
  return beforeEndMark.replace(/^\uFEFF+/, '').replace(/\r+\n|\r/g, '\n');
}
