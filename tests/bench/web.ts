import { gzipSync } from 'node:zlib';
import { buildSite } from '../../host/cli/site.ts';
import { launchChromium, player } from '../support/browser.ts';
import { BIN, medianOf, percentOfCore, report, startUntil } from './measure.ts';

const PORT = 18_328;

/** Runs in the page: resolves with the time, since navigation, of the first frame that has the element. */
const timeOfFrameWith = (selector: string, count = 1) => `new Promise(function look(done) {
  if (document.querySelectorAll('${selector}').length >= ${count}) requestAnimationFrame(() => done(performance.now()));
  else setTimeout(look, 1, done);
})`;

export async function web() {
  const files = [...(await buildSite()).values()];
  report(
    'The whole site, gzipped',
    files.reduce((sum, { content }) => sum + gzipSync(content).length, 0) / 1000,
    'KB',
    { under: 150 },
  );

  const { child: server } = await startUntil('Ctrl-C', process.execPath, [
    BIN,
    'web',
    '--listen',
    String(PORT),
  ]);
  const browser = await launchChromium();
  try {
    let page: Awaited<ReturnType<typeof browser.newPage>>;
    const playableMs = await medianOf(5, async () => {
      await page?.close();
      page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${PORT}/`, { waitUntil: 'commit' });
      return page.evaluate(timeOfFrameWith('.slot'));
    });
    report('Loading to playable', playableMs / 1000, 's', { under: 1 });

    const game = player(page);
    const times = [];
    for (let round = 1; round <= 10; round++) {
      await game.peg(1).focus();
      await page.keyboard.type(round % 2 ? '0123' : '4455');
      const click = `{ const start = performance.now(); document.querySelector('.actions .primary').click();
        ${timeOfFrameWith('.scored', round)}.then((end) => end - start) }`;
      times.push(await page.evaluate(click));
      if (await game.image(/^The code/).isVisible()) break;
    }
    report('Check to feedback, the slowest of a game', Math.max(...times), 'ms', { under: 100 });

    await game.button('New game').click();
    await page.waitForTimeout(3000);
    const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    const renderers = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
    report('CPU while idle', await percentOfCore(renderers), '%', { under: 0.5 });
  } finally {
    await browser.close();
    server.kill();
  }
}
