#!/usr/bin/env node
// This folder is CommonJS, because starting Node's loader of ES modules takes as long as a short test.
const { load } = require('./load.js');

/** What Node gives an ES module that waits for something that can never come. It must not look like a pass. */
const UNFINISHED_EXIT_CODE = 13;

function noteUnfinished() {
  process.exitCode ??= UNFINISHED_EXIT_CODE;
}

const { main } = /** @type {typeof import('../cli/main.ts')} */ (load('host/cli/main.ts'));
process.once('beforeExit', noteUnfinished);
main(process.argv).finally(() => process.off('beforeExit', noteUnfinished));
