import { isHalt, type Link } from '../link/link.ts';
import { printable, utf8 } from '../text.ts';
import type { Monitor } from './monitor.ts';
import type { Prompt } from './prompt.ts';
import { whileConnected } from './reconnect.ts';

/** An unfinished line is drawn again with every byte, so a longer one is broken here. */
const UNFINISHED_LIMIT = 400;

export async function monitorInTerminal(monitor: Monitor): Promise<void> {
  try {
    await whileConnected(monitor.open, (link, prompt) => converse(monitor, link, prompt));
  } catch (error) {
    if (!isHalt(error)) throw error;
    console.error(error.message);
  }
}

/** The board's unfinished line serves as the prompt, so `Name? ` shows at once with the cursor after it. */
async function converse(monitor: Monitor, link: Link, prompt: Prompt): Promise<void> {
  const decoder = new TextDecoder();
  let unfinished = '';
  let afterCr = false;

  const ask = (): void => {
    prompt.listen(printable(unfinished), (line) => {
      link.write(utf8(line + (monitor.lineEnding ?? '\n')));
      unfinished = '';
      queueMicrotask(ask);
    });
  };
  console.error(`Talking to ${printable(link.name)}. Ctrl-C leaves.`);
  ask();

  try {
    for (;;) {
      const bytes = await link.read(Number.POSITIVE_INFINITY);
      prompt.withdraw();
      const text = decoder.decode(monitor.receive(bytes), { stream: true });
      const lines = (unfinished + (afterCr ? text.replace(/^\n/, '') : text)).split(/\r\n?|\n/);
      afterCr = text.endsWith('\r');
      unfinished = (lines.at(-1) ?? '').length > UNFINISHED_LIMIT ? '' : (lines.pop() ?? '');
      process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
      ask();
    }
  } catch (error) {
    if (prompt.withdraw() && unfinished) process.stdout.write(`${printable(unfinished)}\n`);
    throw error;
  }
}
