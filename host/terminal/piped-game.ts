import { GameClient, type Reply } from '../game/client.ts';
import { describeInterruption } from '../game/phrases.ts';
import type { Link } from '../link/link.ts';
import { printable } from '../text.ts';
import { inputLines } from './input-lines.ts';
import { writeOut } from './output.ts';

export interface GameSession {
  open(): Promise<Link>;
}

/** Sends a line at a time, and prints the board's lines as they are. */
export async function playThroughPipes(session: GameSession): Promise<void> {
  const link = await session.open();
  try {
    const client = new GameClient(link);
    await show(await client.connect());
    // Losing the board also ends the wait for the next line of input.
    void link.closed.then((closure) => process.stdin.on('error', () => {}).destroy(closure));
    for await (const line of inputLines(process.stdin)) await show(await client.request(line));
  } finally {
    await link.close();
  }
}

async function show({ lines, interruption }: Reply): Promise<void> {
  if (interruption) console.error(describeInterruption(interruption));
  const text = process.stdout.isTTY ? lines.map(printable) : lines;
  await writeOut(`${text.join('\n')}\n`);
}
