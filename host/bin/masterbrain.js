#!/usr/bin/env node
import { load } from './load.js';

const { main } = /** @type {typeof import('../cli/main.ts')} */ (await load('host/cli/main.ts'));
await main(process.argv);
