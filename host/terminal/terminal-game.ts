import { GameClient } from '../game/client.ts';
import type { Link } from '../link/link.ts';
import type { GameSession } from './piped-game.ts';
import type { Prompt } from './prompt.ts';
import { whileConnected } from './reconnect.ts';
import { Screen } from './screen.ts';

const WELCOME = [
  'Masterbrain',
  'A result is two digits: exact, then misplaced.',
  'Type help for more, Ctrl-D to leave.',
];

function print(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

export function playInTerminal(session: GameSession): Promise<void> {
  let welcome = WELCOME;
  return whileConnected(session.open, async (link: Link, prompt: Prompt) => {
    const client = new GameClient(link);
    const screen = new Screen();
    let reply = await client.connect();
    print([...welcome, ...screen.render(reply)]);
    welcome = [];
    for (;;) {
      const line = await Promise.race([prompt.ask(screen.promptLabel(reply.game)), link.closed]);
      if (typeof line !== 'string') throw line;
      reply = await client.request(line);
      if (screen.replacesInput(reply)) prompt.eraseAnswer();
      print(screen.render(reply));
    }
  });
}
