import type { Link } from '../link/link.ts';

/** Opens what `--port` names. serialport is loaded only now, so the emulator works without its native code. */
export async function openPort(port: string, baud: number): Promise<Link> {
  const { openSerial } = await import('../link/serial.ts');
  if (port !== 'auto') return openSerial(port, baud);
  const { listPorts, onlyBoard } = await import('../link/ports.ts');
  return openSerial(onlyBoard(await listPorts()).path, baud);
}
