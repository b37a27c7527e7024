import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { eventually } from '../support/cli.ts';
import { hexPath } from '../support/fixtures.ts';
import { benchOpener, serveWorkbench } from '../support/workbench.ts';

const open = benchOpener(launchChromium);

// Phase correct, at 16 MHz / 64: 510 counts of 4 µs, of which 2 × 64 are high.
const PWM = /^D9 at .*: (high for 512 µs|low for 1\.528 ms), period 2\.04 ms, 490\.2 Hz, duty 25\.1%$/;

test('a pin that is chosen after a pause is measured by key, mouse and finger, and sigrok reads the dump', async () => {
  const { url } = await serveWorkbench(hexPath('signals'));
  const page = await open(url, { viewport: { width: 360, height: 800 }, hasTouch: true });
  const panel = page.getByRole('region', { name: 'Signals' });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const canvas = panel.getByRole('img');
  const span = () => panel.getByTitle('The time across the trace').textContent();
  const boardSeconds = async () => Number.parseFloat(await page.getByRole('timer').textContent());
  async function press(key, times = 1) {
    for (let i = 0; i < times; i++) await page.keyboard.press(key);
  }

  await page.getByRole('log').getByText('ready').waitFor();
  await page.getByLabel('Serial input').fill('p');
  await press('Enter');
  const sentAt = await boardSeconds();
  await eventually(async () => expect(await boardSeconds()).toBeGreaterThan(sentAt + 0.4));
  await button('Pause').click();
  await button('Run').waitFor();

  await panel.getByText('Choose pins').click();
  await panel.getByLabel('Trace D9').check();
  await panel.getByLabel('Trace D13').uncheck();
  await panel.getByText('Choose pins').click();
  expect(await canvas.getAttribute('aria-label')).toBe('Trace of D1, D9');

  await canvas.scrollIntoViewIfNeeded();
  await canvas.focus();
  await press('ArrowDown', 2);
  await panel.getByText(/^D9 at .*: (high|low)/).waitFor();
  await eventually(async () => {
    await press('ArrowRight');
    expect(await panel.getByText(/^D9 at /).textContent()).toMatch(PWM);
  });
  await press('+', 8);
  await eventually(async () => expect(await span()).toBe('10 ms'));
  await press('End');
  await panel.getByText(/^D9 at /).waitFor({ state: 'detached' });

  const { x, y, width } = await canvas.boundingBox();
  const [middle, lane] = [x + width / 2, y + 76];
  await page.mouse.move(middle, lane);
  await panel.getByText(PWM).waitFor();
  await page.mouse.down();
  await page.mouse.move(middle + 60, lane);
  await page.mouse.up();
  await panel.getByRole('button', { name: 'Follow', pressed: false }).waitFor();

  const fingers = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    fingers.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ id, x, y: lane })) });
  await touch('touchStart', middle - 40, middle + 40);
  await touch('touchMove', middle - 80, middle + 80);
  await touch('touchEnd');
  await eventually(async () => expect(await span()).toBe('5 ms'));

  const isKeptFromPage = (ctrlKey) =>
    canvas.evaluate(
      (element, ctrlKey) =>
        !element.dispatchEvent(new WheelEvent('wheel', { deltaY: 100, ctrlKey, cancelable: true })),
      ctrlKey,
    );
  expect([await isKeptFromPage(false), await span()]).toEqual([false, '5 ms']);
  expect(await isKeptFromPage(true)).toBe(true);
  await eventually(async () => expect(await span()).toBe('8.22 ms'));

  const [download] = await Promise.all([page.waitForEvent('download'), button('Download VCD').click()]);
  const path = await download.path();
  const sigrok = (...args) =>
    execFileSync('sigrok-cli', ['-I', 'vcd:downsample=500', '-i', path, ...args], { encoding: 'latin1' });
  expect(download.suggestedFilename()).toBe('signals.vcd');
  expect(readFileSync(path, 'utf8')).toContain('$timescale 1 ns $end');
  expect(sigrok('-P', 'uart:rx=D1:baudrate=115200', '-B', 'uart=rx')).toBe('ready\r\n');
  expect(sigrok('-P', 'pwm:data=D9', '-A', 'pwm=duty-cycle')).toContain('25.098');

  await button('Power cycle').click();
  await panel.getByRole('button', { name: 'Follow', pressed: true }).waitFor();
  expect(await canvas.getAttribute('aria-label')).toBe('Trace of D1, D9');

  await panel.getByText('Choose pins').click();
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run('.signals')");
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);
});
