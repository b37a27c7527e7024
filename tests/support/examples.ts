import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fixtures.ts';

export const exampleFolder = (name: string) => join(ROOT, 'examples', name);
export const examplePath = (name: string, extension: string) => join(exampleFolder(name), name + extension);

export const EXAMPLES = readdirSync(exampleFolder(''), { withFileTypes: true }).flatMap((entry) =>
  entry.isDirectory() ? entry.name : [],
);
