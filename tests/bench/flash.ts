import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SHIPPED_HEX } from '../../host/paths.js';
import { avrdudeArgs, buildOptiboot } from '../support/bootloader.ts';
import { BIN, medianOf, report, startUntil, timeProcess } from './measure.ts';

export async function flash() {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  const port = join(folder, 'uno');
  const serve = [BIN, 'serve', '--pty', port, '--bootloader', buildOptiboot(folder)];
  const { child: server } = await startUntil('Serving', process.execPath, serve);
  const time = (text, command, args) =>
    medianOf(3, () => sleep(200).then(() => timeProcess(text, command, args)));
  try {
    const avrdude = await time('verified', 'avrdude', avrdudeArgs(port, `flash:w:${SHIPPED_HEX}:i`));
    report('avrdude writes and verifies the game', avrdude, 's');
    const ours = await time('verified', process.execPath, [BIN, 'flash', '--port', port]);
    report('flash writes and verifies the game', ours, 's', { under: avrdude });

    const { child: player } = await startUntil('Round 1?', process.execPath, [BIN, '--port', port]);
    const unpluggedMs = performance.now();
    server.kill();
    await new Promise((resolve) => player.on('exit', resolve));
    report('Noticing an unplug', (performance.now() - unpluggedMs) / 1000, 's', { under: 2 });
  } finally {
    server.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
