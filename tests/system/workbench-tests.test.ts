import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { masterbrain } from '../support/cli.ts';
import { hexPath } from '../support/fixtures.ts';
import { benchOpener, benchProject, serveWorkbench } from '../support/workbench.ts';

const open = benchOpener(launchChromium);

const DIAGRAM = {
  parts: [
    { type: 'wokwi-arduino-uno', id: 'uno', top: 100 },
    { type: 'wokwi-led', id: 'led' },
    { type: 'wokwi-neopixel', id: 'dot', left: 100 },
  ],
  connections: [
    ['led:A', 'uno:13'],
    ['led:C', 'uno:GND.1'],
    ['dot:DIN', 'uno:4'],
  ],
};

test('a recording passes under masterbrain test, and a scenario ends on the page as it does there', async () => {
  const folder = benchProject(hexPath('pins'), DIAGRAM);
  const path = (name: string) => join(folder, name);
  const command = (name: string) => masterbrain(['test', '.', '--scenario', name], '', { cwd: folder });
  const page = await open((await serveWorkbench(folder)).url);
  const [recorder, runner] = ['Record a test', 'Run a scenario'].map((name) =>
    page.getByRole('region', { name }),
  );
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const says = (card, role: string, text: string) => card.getByRole(role).filter({ hasText: text }).waitFor();
  const offers = (label: string, value: string) =>
    expect.poll(() => page.getByLabel(label).inputValue(), { timeout: 30_000 }).toBe(value);
  const choose = (...names: string[]) => runner.locator('[type=file]').setInputFiles(names.map(path));

  await offers('Printed text to mark', 'boot 0');
  await page.getByLabel('Serial input').fill('1');
  await page.keyboard.press('Enter');
  await offers('Printed text to mark', 'on> ');
  await offers('Value to mark', '1');
  await click('Download test');
  await says(recorder, 'alert', 'Mark something first');
  await click('Mark text');
  await click('Mark state');
  await says(recorder, 'status', 'Marked: Expect led to be on');
  await page.getByLabel('Value to mark').fill('0');
  await click('Mark state');
  await says(recorder, 'alert', 'That is not true now');

  const downloading = page.waitForEvent('download');
  await click('Download test');
  await (await downloading).saveAs(path('scenario.yaml'));
  await recorder.getByText(/^masterbrain test .* --scenario scenario.yaml/).waitFor();
  const recorded = readFileSync(path('scenario.yaml'), 'utf8');
  expect(recorded).toContain('expect-state: { part-id: led, state: on, value: 1 }\n    timeout:');
  const passed = await command('scenario.yaml');
  expect(passed.code).toBe(0);
  await page.getByLabel('At full speed').check();
  await click('Run test');
  await says(runner, 'status', /PASS .*/.exec(passed.stderr)[0]);

  const picture = new PNG({ width: 8, height: 8 });
  picture.data.fill(Buffer.of(0, 0, 0, 255)).set([0, 0, 1], 4 * 9);
  writeFileSync(path('dot.png'), PNG.sync.write(picture));
  writeFileSync(
    path('wrong.yaml'),
    `${recorded}  - take-screenshot: { part-id: dot, compare-with: dot.png }\n  - reset\n`,
  );
  await choose('wrong.yaml');
  await says(runner, 'alert', 'compares with dot.png. Choose that file too');
  expect(await runner.getByRole('status').textContent()).toBe('');
  await choose('dot.png');
  await says(runner, 'status', 'FAIL');
  const failed = await command('wrong.yaml');
  expect(failed.stderr).toContain(
    'in 1 pixel. The first is at x 1, y 1: expected #000001, and it is #000000.',
  );
  expect(failed.stderr.replace(/^ {2}/gm, '')).toContain(
    await runner.getByRole('status').locator('pre').textContent(),
  );
  const failedStep = runner.getByRole('listitem').filter({ has: page.getByRole('img', { name: 'failed' }) });
  expect(await failedStep.textContent()).toContain('take-screenshot');
  await runner.getByRole('link', { name: 'Save dot.diff.png' }).waitFor();
  await says(page, 'status', 'Paused.');

  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  expect(await page.evaluate("axe.run('.tests').then(({ violations }) => violations)")).toEqual([]);

  // The earlier test must not be handed out as that of a new recording.
  await click('Power cycle');
  await click('Reset');
  await recorder.getByText('Reset the board').waitFor();
  await click('Download test');
  await says(recorder, 'alert', 'Mark something first');
});
