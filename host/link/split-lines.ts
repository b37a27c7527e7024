import { ReadlineParser } from '@serialport/parser-readline';

/** Returns a function that takes a board's bytes, and gives back each line that they complete, with its LF. */
export function lineSplitter(): (bytes: Uint8Array) => string[] {
  // Object mode keeps the lines apart, and lets them be read as soon as they are written.
  const options = {
    delimiter: '\n',
    includeDelimiter: true,
    encoding: 'latin1',
    readableObjectMode: true,
  } as const;
  const parser = new ReadlineParser(options);
  return (bytes) => {
    parser.write(bytes);
    const lines: string[] = [];
    for (let line = parser.read(); line !== null; line = parser.read()) lines.push(line);
    return lines;
  };
}
