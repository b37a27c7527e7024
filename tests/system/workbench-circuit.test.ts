import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { catalogue } from '../../emulator/circuits.ts';
import { launchChromium } from '../support/browser.ts';
import { scratchFile } from '../support/cli.ts';
import { hexPath } from '../support/fixtures.ts';
import { benchOpener, benchProject, serveWorkbench } from '../support/workbench.ts';

const open = benchOpener(launchChromium);
const PATIENCE = { timeout: 30_000 };
const UNO = { type: 'wokwi-arduino-uno', id: 'uno' };

async function openCircuit(diagram, { args = [], ...options } = {}) {
  const folder = benchProject(hexPath('pins'), diagram);
  const page = await open((await serveWorkbench(folder, ...args)).url, options);
  const circuit = page.getByRole('region', { name: 'Circuit', exact: true });
  const part = (id: string) => circuit.locator(`[data-part="${id}"]`);
  await part('uno').waitFor();
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
  );
  return {
    folder,
    page,
    circuit,
    part,
    pane: circuit.getByRole('group', { name: 'Diagram', exact: true }),
    boardBox: () => part('uno').boundingBox(),
    async violations() {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(`axe.run('.circuit')`);
      return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    },
  };
}

const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

test('every simulated type has a drawing, any other part has a box, and text stays text', async () => {
  const ownPart = scratchFile(
    'counter.js',
    `export default { type: 'my-counter', pins: ['IN'], build(part) {
      const memory = part.memory({ edges: 0 });
      part.pin('IN').onEdge(() => memory.edges++);
      part.state('text', () => '<i>' + memory.edges);
      part.screenshot(() => ({ width: 1, height: 1, data: Uint8Array.of(10, 20, 30, 255) }));
    } };`,
  );
  const parts = [
    UNO,
    ...[...catalogue().keys()].map((type) => ({ type, id: type })),
    { type: 'wokwi-text', id: 'note', attrs: { text: '<img src=x>', color: 'url(x)' } },
    { type: 'wokwi-led', id: 'hidden', hide: true },
    { type: 'my-counter', id: 'counter' },
    { type: 'acme-widget', id: 'widget' },
  ];
  const connections = [
    ['counter:IN', 'uno:13', 'url(x)'],
    ['wokwi-relay-module:IN', 'uno:13', 'black'],
    ['widget:OUT', 'uno:3', 'white'],
  ];
  const { page, circuit, part, violations } = await openCircuit(
    { parts, connections },
    { args: ['--part', ownPart], colorScheme: 'dark' },
  );
  expect(await circuit.locator('.box-id').allTextContents()).toEqual(['counter', 'widget']);
  expect(await part('widget').textContent()).toMatch(/acme-widget.*not simulated.*OUT/);
  expect(await part('note').textContent()).toBe('<img src=x>');
  expect(await part('hidden').count()).toBe(0);
  const strokes = await circuit
    .locator('.wire-core')
    .evaluateAll((all) => all.map((each) => getComputedStyle(each).stroke));
  expect(strokes).toEqual(['rgb(0, 128, 0)', 'rgb(0, 0, 0)', 'rgb(255, 255, 255)']);

  await page.getByRole('log').getByText('boot').waitFor();
  await page.getByLabel('Serial input').fill('1');
  await page.keyboard.press('Enter');
  await circuit.getByRole('img', { name: 'wokwi-relay-module: relay, on' }).waitFor();
  const screen = circuit.getByRole('img', { name: 'counter: my-counter, text <i>1' }).locator('canvas');
  const pixel = await screen.evaluate((canvas) => [...canvas.getContext('2d').getImageData(0, 0, 1, 1).data]);
  expect(pixel).toEqual([10, 20, 30, 255]);
  for (const name of [
    'widget: acme-widget, not simulated',
    'dot matrix, 0 dots lit',
    'TM1637 display, blank',
  ])
    await circuit.getByRole('img', { name }).waitFor();
  expect(await circuit.getByRole('img', { name: /^$/ }).count()).toBe(0);
  expect(await violations()).toEqual([]);
});

test('the view moves by mouse and keys, a part keeps its own drags, and a rebuild keeps the view', async () => {
  const diagram = {
    parts: [UNO, { type: 'wokwi-pushbutton', id: 'button', left: 400, top: -60, rotate: 90 }],
    // Both cross the button's cap.
    connections: [
      ['uno:2', 'button:1.l', 'green', ['v-46.5', 'h250', 'v-60']],
      ['uno:GND.1', 'button:2.l', 'black', ['v-120']],
    ],
  };
  const { folder, page, circuit, part, pane, boardBox } = await openCircuit(diagram);
  const { mouse, keyboard } = page;
  const fitted = await boardBox();
  const cap = part('button').getByRole('button');
  const drag = async ([x, y]) => {
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + 40, y + 20, { steps: 2 });
    await mouse.up();
  };

  await cap.hover();
  await circuit.getByText('Wire from uno:2 to button:1.l').waitFor();
  await mouse.move(...middleOf(fitted));
  await circuit.getByText('uno · wokwi-arduino-uno').waitFor();
  await drag(middleOf(await cap.boundingBox()));
  expect(await boardBox()).toEqual(fitted);
  await expect
    .poll(async () => {
      await page.getByLabel('Serial input').fill('p');
      await keyboard.press('Enter');
      return page.getByRole('log').textContent();
    }, PATIENCE)
    .toMatch(/presses [1-9]/);

  await drag(middleOf(fitted));
  expect((await boardBox()).x).toBeCloseTo(fitted.x + 40);
  await keyboard.press('0');
  expect(await boardBox()).toEqual(fitted);
  await circuit.getByRole('button', { name: 'Zoom out' }).click();
  expect((await boardBox()).width).toBeLessThan(fitted.width);
  await circuit.getByRole('button', { name: 'Zoom in' }).click();
  expect((await boardBox()).x).toBeCloseTo(fitted.x, 1);
  await mouse.click(...middleOf(fitted));
  await mouse.wheel(0, -100);
  await expect.poll(async () => (await boardBox()).width, PATIENCE).toBeGreaterThan(1.1 * fitted.width);

  for (const key of '+++') await keyboard.press(key);
  const isCapInView = async () => {
    const [inner, outer] = [await cap.boundingBox(), await pane.boundingBox()];
    return inner.y >= outer.y && inner.x + inner.width <= outer.x + outer.width;
  };
  expect(await isCapInView()).toBe(false);
  // The first stop is the board's reset button.
  await keyboard.press('Tab');
  await keyboard.press('Tab');
  expect(await isCapInView()).toBe(true);

  const stage = circuit.locator('.circuit-stage');
  const zoomed = await stage.getAttribute('style');
  diagram.parts.push({ type: 'wokwi-gnd', id: 'added', left: 100, top: 250 });
  writeFileSync(join(folder, 'diagram.json'), JSON.stringify(diagram));
  await part('added').waitFor({ state: 'attached' });
  expect(await stage.getAttribute('style')).toBe(zoomed);
  await circuit.getByRole('button', { name: 'Fit' }).click();
  expect(await stage.getAttribute('style')).not.toBe(zoomed);
});

test('on a phone, a bare board shows and drives its pins, two fingers zoom, and one scrolls the page', async () => {
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const { page, circuit, boardBox, violations } = await openCircuit(undefined, phone);
  const tag = (name: string) => circuit.getByRole('button', { name: `Header pin ${name}`, exact: true });
  await tag('13: output, low').waitFor();
  await tag('2: input with pull-up, high').tap();
  await tag('2: input with pull-up, low').waitFor();
  for (const level of ['floating', 'high', 'low']) await tag(`A0: input, ${level}`).press('Enter');
  await tag('A0: input, floating').waitFor();
  expect(await violations()).toEqual([]);

  const browser = await page.context().newCDPSession(page);
  const fitted = await boardBox();
  const [x, y] = middleOf(fitted);
  async function swipe(...speeds: number[]) {
    for (let step = 0; step <= 4; step++) {
      const touchPoints = speeds.map((speed, id) => ({ id, x: x + 20 * id, y: y + speed * (step + 1) }));
      await browser.send('Input.dispatchTouchEvent', {
        type: step ? 'touchMove' : 'touchStart',
        touchPoints,
      });
    }
    await browser.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }
  await swipe(-10, 10);
  await expect.poll(async () => (await boardBox()).width, PATIENCE).toBeGreaterThan(2 * fitted.width);
  const before = await page.evaluate('scrollY');
  await swipe(-20);
  await expect.poll(() => page.evaluate('scrollY'), PATIENCE).toBeGreaterThan(before);
});

test('a drawing that fails becomes a box, and the rest stay live', async () => {
  const before = (page) =>
    page.addInitScript(() => {
      CanvasRenderingContext2D.prototype.putImageData = () => {
        throw new Error('no paint');
      };
    });
  const parts = [
    UNO,
    { type: 'wokwi-max7219-matrix', id: 'dots' },
    { type: 'wokwi-relay-module', id: 'relay' },
  ];
  const { circuit, part } = await openCircuit({ parts, connections: [['relay:IN', 'uno:5V']] }, { before });
  await part('dots').getByText('could not be drawn').hover();
  await circuit.getByText('could not be drawn: no paint').waitFor();
  await circuit.getByRole('img', { name: 'relay: relay, on' }).waitFor();
});
