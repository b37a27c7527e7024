import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { BIN, scratchFolder, start } from './cli.ts';

/** A folder with this hex and this diagram, as Wokwi has them. */
export function benchProject(hex: string, diagram?: object) {
  const folder = scratchFolder();
  copyFileSync(hex, join(folder, 'firmware.hex'));
  writeFileSync(join(folder, 'wokwi.toml'), "[wokwi]\nversion = 1\nfirmware = 'firmware.hex'\n");
  if (diagram) writeFileSync(join(folder, 'diagram.json'), JSON.stringify({ version: 1, ...diagram }));
  return folder;
}

/** Runs `masterbrain web` with these arguments until the test ends. */
export async function serveWorkbench(...args: string[]) {
  const server = start(BIN, ['web', ...args, '--listen', '0']);
  await server.waitFor('stderr', 'Ctrl-C');
  return { server, url: /http:\S+/.exec(server.stderr)[0] };
}

/** Keeps a browser for a suite. Returns a function that opens an address; an error in the page fails the test. */
export function benchOpener(launch) {
  let browser: Awaited<ReturnType<typeof launch>>;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  return async (url: string, { allowedErrors = /^$/, before = undefined, ...options } = {}) => {
    const context = await browser.newContext(options);
    const errors = [];
    onTestFinished(async () => {
      await context.close();
      expect(errors.filter((error) => !allowedErrors.test(error))).toEqual([]);
    });
    const page = await context.newPage();
    page.on('pageerror', (error) => errors.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await before?.(page);
    await page.goto(url);
    return page;
  };
}
