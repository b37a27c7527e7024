import { existsSync, realpathSync } from 'node:fs';
import { loadFirmware } from '../files/firmware.ts';
import { upload } from '../flash/upload.ts';
import { GENUINE_UNO, listPorts, onlyBoard } from '../link/ports.ts';
import { openSerial } from '../link/serial.ts';
import { ProgressBar } from '../terminal/progress.ts';
import { count, printable } from '../text.ts';

export async function flash(firmwarePath: string | undefined, options: { port: string }): Promise<void> {
  const firmware = loadFirmware(firmwarePath);
  const ports = await listPorts();
  const path = options.port === 'auto' ? onlyBoard(ports).path : options.port;
  const device = existsSync(path) ? realpathSync(path) : path;
  const listed = ports.find((port) => port.path === device || port.path === path);
  const bar = new ProgressBar('Flashing');
  try {
    const baud = await upload({
      firmware,
      open: (rate) => openSerial(path, rate),
      mayBeNano: Boolean(listed?.usbId) && listed?.board !== GENUINE_UNO,
      onProgress: (fraction) => bar.show(fraction),
    });
    console.error(
      `Wrote and verified ${count(firmware.flash.length, 'byte')} on ${printable(path)} at ${baud} baud.`,
    );
  } finally {
    bar.abandon();
  }
}
