import { randomInt } from 'node:crypto';
import { loadFirmware } from '../files/firmware.ts';
import { GameClient } from '../game/client.ts';
import { EmulatedLink } from '../link/emulated.ts';
import { playThroughPipes } from '../terminal/piped-game.ts';
import { playInTerminal } from '../terminal/terminal-game.ts';

interface PlayOptions {
  seed?: number;
  firmware?: string;
}

export async function play(options: PlayOptions): Promise<void> {
  const firmware = loadFirmware(options.firmware);
  const link = new EmulatedLink({ firmware, seed: options.seed ?? randomInt(2 ** 32) });
  try {
    await (process.stdin.isTTY ? playInTerminal : playThroughPipes)(new GameClient(link));
  } finally {
    await link.close();
  }
}
