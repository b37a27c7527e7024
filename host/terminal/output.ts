import { once } from 'node:events';

/** Writes to stdout, and waits while a slow reader catches up, so that output never piles up in memory. */
export async function writeOut(data: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(data)) await once(process.stdout, 'drain');
}
