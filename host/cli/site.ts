import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { loadFirmware } from '../files/firmware.ts';
import { packagePath } from '../paths.js';
import type { ProjectNews } from '../workbench/project.ts';

export interface SiteFile {
  type: string;
  content: string;
}

const source = (name: string): string => packagePath(`host/web/${name}`);

/** We use avr8js's CPU alone, but its package does not say that its peripherals may be left out. */
const withoutUnusedPeripherals: Plugin = {
  name: 'without-unused-peripherals',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/peripherals\// }, ({ path, resolveDir }) =>
      resolveDir.endsWith(join('avr8js', 'dist', 'esm'))
        ? { path: join(resolveDir, path.replace(/(\.js)?$/, '.js')), sideEffects: false }
        : undefined,
    );
  },
};

async function bundle(
  entry: string,
  constants: Record<string, unknown> = {},
  options: BuildOptions = {},
): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [source(entry)],
    define: Object.fromEntries(
      Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
    ),
    bundle: true,
    minify: true,
    target: ['chrome123', 'firefox120', 'safari17.5'],
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

function licences(): string {
  const require = createRequire(packagePath('package.json'));
  const ofLibrary = (name: string): string =>
    `${name}\n\n${readFileSync(join(dirname(require.resolve(`${name}/package.json`)), 'LICENSE'), 'utf8')}`;
  return [
    `Masterbrain\n\n${readFileSync(packagePath('LICENSE'), 'utf8')}`,
    ofLibrary('avr8js'),
    ofLibrary('preact'),
  ].join('\n\n');
}

/** The page's files, by name. The worker travels inside the script, so the page also opens straight from a disk. */
export async function buildSite(): Promise<Map<string, SiteFile>> {
  const worker = await bundle(
    'worker.ts',
    { FLASH_HEX: Buffer.from(loadFirmware().flash).toString('hex') },
    { plugins: [withoutUnusedPeripherals] },
  );
  const [script, style] = await Promise.all([
    bundle('main.tsx', { WORKER_SOURCE: worker }, { jsx: 'automatic', jsxImportSource: 'preact' }),
    bundle('style/main.css'),
  ]);
  return new Map([
    ['index.html', { type: 'text/html', content: readFileSync(source('index.html'), 'utf8') }],
    ['masterbrain.js', { type: 'text/javascript', content: script }],
    ['masterbrain.css', { type: 'text/css', content: style }],
    ['masterbrain.svg', { type: 'image/svg+xml', content: readFileSync(source('icon.svg'), 'utf8') }],
    ['masterbrain-licences.txt', { type: 'text/plain', content: licences() }],
  ]);
}

export async function buildWorkbench(news: ProjectNews): Promise<Map<string, SiteFile>> {
  const worker = await bundle('../workbench/worker/main.ts', {}, { plugins: [withoutUnusedPeripherals] });
  const [script, style] = await Promise.all([
    bundle(
      '../workbench/page/main.tsx',
      { WORKER_SOURCE: worker },
      { jsx: 'automatic', jsxImportSource: 'preact' },
    ),
    bundle('../workbench/style/main.css'),
  ]);
  return new Map([
    ['index.html', { type: 'text/html', content: readFileSync(source('../workbench/index.html'), 'utf8') }],
    ['project.js', { type: 'text/javascript', content: `self.projectNews = ${JSON.stringify(news)};` }],
    ['workbench.js', { type: 'text/javascript', content: script }],
    ['workbench.css', { type: 'text/css', content: style }],
    ['masterbrain.svg', { type: 'image/svg+xml', content: readFileSync(source('icon.svg'), 'utf8') }],
    ['masterbrain-licences.txt', { type: 'text/plain', content: licences() }],
  ]);
}
