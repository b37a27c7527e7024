#!/usr/bin/env node
import { load } from './load.js';

const { main } = /** @type {typeof import('../cli/main.ts')} */ (load('host/cli/main.ts'));
await main(process.argv);
