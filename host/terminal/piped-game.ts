import type { GameClient, Reply } from '../game/client.ts';
import { describeInterruption } from '../game/phrases.ts';
import { printable } from '../text.ts';
import { inputLines } from './input-lines.ts';
import { writeOut } from './output.ts';

/** Sends a line at a time, and prints the board's lines as they are. */
export async function playThroughPipes(client: GameClient): Promise<void> {
  await show(await client.connect());
  for await (const line of inputLines(process.stdin)) await show(await client.request(line));
}

async function show({ lines, interruption }: Reply): Promise<void> {
  if (interruption) console.error(describeInterruption(interruption));
  const text = process.stdout.isTTY ? lines.map(printable) : lines;
  await writeOut(`${text.join('\n')}\n`);
}
