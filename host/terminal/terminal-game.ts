import type { GameClient } from '../game/client.ts';
import { Prompt } from './prompt.ts';
import { Screen } from './screen.ts';

const WELCOME = [
  'Masterbrain',
  'A result is two digits: exact, then misplaced.',
  'Type help for more, Ctrl-D to leave.',
];

export async function playInTerminal(client: GameClient): Promise<void> {
  const screen = new Screen();
  const print = (lines: string[]): boolean => process.stdout.write(lines.map((line) => `${line}\n`).join(''));
  let reply = await client.connect();
  print([...WELCOME, ...screen.render(reply)]);
  const prompt = new Prompt();
  try {
    for (;;) {
      const line = await prompt.ask(screen.promptLabel(reply.game));
      if (line === undefined) return;
      reply = await client.request(line);
      if (screen.replacesInput(reply)) prompt.eraseAnswer();
      print(screen.render(reply));
    }
  } finally {
    prompt.close();
  }
}
