/** The emulated board and its client, off the page's thread. Nothing runs here between two messages. */
import { errorMessage } from '../errors.ts';
import { GameClient } from '../game/client.ts';
import { EmulatedLink } from '../link/emulated.ts';
import { fromBase64 } from './base64.ts';
import type { FromWorker, ToWorker, Traffic } from './worker-messages.ts';

/** The shipped hex, put here by the build. */
declare const FLASH_BASE64: string;

const firmware = { name: 'masterbrain.hex', flash: fromBase64(FLASH_BASE64), startAddress: 0 };
const traffic: Traffic[] = [];
let board: { link: EmulatedLink; client: GameClient };

function powerOn(eeprom: Uint8Array | undefined): typeof board {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const link = new EmulatedLink({ firmware, eeprom, seed });
  const client = new GameClient(link);
  client.onTraffic = (direction, line) => traffic.push({ direction, line });
  return { link, client };
}

async function answer(message: ToWorker): Promise<FromWorker> {
  try {
    if (message.kind === 'power-on') board = powerOn(message.eeprom);
    const reply = await (message.kind === 'request'
      ? board.client.request(message.line)
      : board.client.connect());
    return { traffic: traffic.splice(0), reply, eeprom: board.link.uno.eeprom };
  } catch (error) {
    return { traffic: traffic.splice(0), failure: errorMessage(error) };
  }
}

addEventListener('message', async ({ data }: MessageEvent<ToWorker>) => postMessage(await answer(data)));
