// Lets `npm start` and `npm test` be the first command in a fresh clone. Uses nothing but Node.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { packagePath } from '../paths.js';

// npm writes this file last, so it is missing after an interrupted install too.
if (!existsSync(packagePath('node_modules/.package-lock.json'))) {
  console.error('Installing dependencies (first run only)...');
  // Standard input and output belong to the game, which may be playing through pipes.
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', {
    cwd: packagePath(''),
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  process.exitCode = status ?? 1;
}
