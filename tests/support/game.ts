import { loadFirmware } from '../../host/files/firmware.ts';
import { EmulatedLink } from '../../host/link/emulated.ts';

export const CLASSIC = 'Game classic: 4 pegs of 012345, 10 rounds';

const firmware = loadFirmware();

/** The shipped hex, spoken to through its UART with no client in between. */
export async function powerOn(options = {}) {
  const link = new EmulatedLink({ firmware, ...options });
  const read = async (ms: number, isDone = (_: string) => false) => {
    let text = '';
    for (const end = link.now() + ms; link.now() < end && !isDone(text); ) {
      text += String.fromCharCode(...(await link.read(end - link.now())));
    }
    return text.split('\r\n').slice(0, -1);
  };
  const board = {
    link,
    send: (text: string) => link.write(Buffer.from(text, 'latin1')),
    /** The lines up to the next prompt. */
    reply: () => read(5000, (text) => text.endsWith('?\r\n')),
    /** Every line in the next `ms`. */
    linesWithin: (ms: number) => read(ms),
    ask(line: string) {
      board.send(`${line}\n`);
      return board.reply();
    },
  };
  return { ...board, greeting: await board.reply() };
}

export async function startGame(level: string, code: string) {
  const board = await powerOn();
  await board.ask(`new ${level} ${code}`);
  return board;
}
