import { UserError } from '../errors.ts';
import { type Link, LinkClosed } from '../link/link.ts';
import { printable } from '../text.ts';
import { Prompt } from './prompt.ts';

const RETRY_EVERY_MS = 300;

/**
 * Runs `session` on a link until the user leaves. If the board is unplugged, says so, waits for it to
 * come back, and runs `session` again.
 */
export async function whileConnected(
  open: () => Promise<Link>,
  session: (link: Link, prompt: Prompt) => Promise<void>,
): Promise<void> {
  let link: Link | undefined = await open();
  const prompt = new Prompt();
  try {
    while (link) {
      try {
        return await Promise.race([session(link, prompt), prompt.ended]);
      } catch (error) {
        prompt.withdraw();
        if (!(error instanceof LinkClosed) || error.reason !== 'lost') throw error;
        console.error(`${printable(error.message)}\nWaiting for it to come back. Ctrl-C leaves.`);
      } finally {
        await link.close();
      }
      // Keys typed now are meant for a board that has gone.
      link = await prompt.ignoreKeysDuring(reopen(open, prompt.ended));
      if (link) console.error(`Connected to ${printable(link.name)} again.`);
    }
  } finally {
    prompt.close();
  }
}

async function reopen(open: () => Promise<Link>, givenUp: Promise<undefined>): Promise<Link | undefined> {
  let waiting = true;
  void givenUp.then(() => {
    waiting = false;
  });
  while (waiting) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_EVERY_MS));
    try {
      return await open();
    } catch (error) {
      // A port that has just appeared can be refused, or held by a modem manager, for a moment.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return undefined;
}
