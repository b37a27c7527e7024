import type { Link } from '../link/link.ts';

/** What the monitor's two faces, the terminal and the pipes, are given. */
export interface Monitor {
  open(): Promise<Link>;
  /** Undefined unless the user chose one. */
  lineEnding: string | undefined;
  /** How long the board may take to start its sketch. */
  startUpMs: number;
  /** Logs the board's bytes, and returns them as they should be shown. */
  receive(bytes: Uint8Array): Uint8Array;
}

/** Returns a function that puts the time of day before each line, as its first byte arrives. */
export function timestamper(): (bytes: Uint8Array) => Uint8Array {
  let atLineStart = true;
  return (bytes) => {
    const now = new Date();
    const time = `${now.toTimeString().slice(0, 8)}.${String(now.getMilliseconds()).padStart(3, '0')}`;
    const stampLine = (line: string): string => {
      const stamp = atLineStart ? `[${time}] ` : '';
      atLineStart = line.endsWith('\n');
      return stamp + line;
    };
    const text = Buffer.from(bytes).toString('latin1');
    return Buffer.from(text.replace(/[^\n]*\n|[^\n]+/g, stampLine), 'latin1');
  };
}
