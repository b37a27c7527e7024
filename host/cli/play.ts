import { UserError } from '../errors.ts';
import { loadFirmware } from '../files/firmware.ts';
import { NotMasterbrain } from '../game/client.ts';
import { DEFAULT_BAUD } from '../link/board.ts';
import { EmulatedLink } from '../link/emulated.ts';
import type { Link } from '../link/link.ts';
import { playThroughPipes } from '../terminal/piped-game.ts';
import { playInTerminal } from '../terminal/terminal-game.ts';
import { shellWord } from '../text.ts';
import { freshSeed } from './options.ts';
import { openPort } from './port.ts';

interface PlayOptions {
  port?: string;
  seed?: number;
  firmware?: string;
}

export async function play(options: PlayOptions): Promise<void> {
  const { port } = options;
  const open = async (): Promise<Link> =>
    port === undefined
      ? new EmulatedLink({ firmware: loadFirmware(options.firmware), seed: options.seed ?? freshSeed() })
      : openPort(port, DEFAULT_BAUD);
  try {
    await (process.stdin.isTTY ? playInTerminal : playThroughPipes)({ open });
  } catch (error) {
    if (!(error instanceof NotMasterbrain) || port === undefined) throw error;
    throw new UserError(
      `${error.message} To put the game on it, run: masterbrain flash --port ${shellWord(port)}`,
    );
  }
}
