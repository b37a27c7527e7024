// Lets `npm start` and `npm test` be the first command in a fresh clone. Uses nothing but Node.
const { spawnSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const ROOT = join(__dirname, '../..');

// npm writes this file last, so it is missing after an interrupted install too.
if (!existsSync(join(ROOT, 'node_modules/.package-lock.json'))) {
  console.error('Installing dependencies (first run only)...');
  // Standard input and output belong to the game, which may be playing through pipes.
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', {
    cwd: ROOT,
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  process.exitCode = status ?? 1;
}
