import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../errors.ts';
import { fileProblem, makeFolder } from '../files/read.ts';
import type { Site } from './site.ts';

/** Replaces an earlier site, but writes nothing if a file of somebody else's is in the way. */
export function writeSite(site: Site, folder: string): void {
  try {
    makeFolder(folder);
    for (const [name, { mark }] of site) {
      const path = join(folder, name);
      if (mark !== undefined && existsSync(path) && !readFileSync(path, 'utf8').includes(mark)) {
        const article = /^[aeiou]/.test(name) ? 'an' : 'a';
        throw new Error(`it has ${article} ${name} of its own, which would be lost. Choose another folder`);
      }
    }
    for (const [name, { content }] of site) writeFileSync(join(folder, name), content);
  } catch (error) {
    throw new InputError(`Cannot write to ${folder}: ${fileProblem(error)}.`);
  }
}
