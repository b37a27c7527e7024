#!/usr/bin/env node
import { register } from 'tsx/esm/api';

// The user's folder may have a tsconfig.json of its own, which is none of our business.
register({ tsconfig: false });
const { main } = await import('../cli/main.ts');
await main(process.argv);
