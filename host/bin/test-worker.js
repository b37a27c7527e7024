// Starts a worker thread of `masterbrain test --jobs`.
import { parentPort, workerData } from 'node:worker_threads';
import { load } from './load.js';

const { work } = /** @type {typeof import('../cli/test-worker.ts')} */ (load('host/cli/test-worker.ts'));
if (parentPort) await work(parentPort, workerData);
