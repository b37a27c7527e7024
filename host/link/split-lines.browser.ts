/** split-lines.ts for a browser, which lacks the Node streams that serialport's parser is built on. */
export function lineSplitter(): (bytes: Uint8Array) => string[] {
  let unfinished = '';
  return (bytes) => {
    const text = bytes.reduce((start, byte) => start + String.fromCharCode(byte), unfinished);
    unfinished = text.slice(text.lastIndexOf('\n') + 1);
    return text.match(/[^\n]*\n/g) ?? [];
  };
}
