import type { WiredLink } from '../link/wired.ts';

/** Opens what `--port` names. serialport is loaded only now, so the emulator works without its native code. */
export async function openPort(port: string, baud: number): Promise<WiredLink> {
  const { openSerial } = await import('../link/serial.ts');
  if (port !== 'auto') return openSerial(port, baud);
  const { listPorts, onlyBoard } = await import('../link/ports.ts');
  return openSerial(onlyBoard(await listPorts()).path, baud);
}

/** For a sketch that has no handshake, and so cannot say that it missed what was sent. */
export async function openSketchPort(port: string, baud: number): Promise<WiredLink> {
  const link = await openPort(port, baud);
  link.waitForSketch();
  return link;
}
