import { closeSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, UserError } from '../errors.ts';
import { fileProblem, makeFolder } from './read.ts';

/** A file that is opened at once, so that a bad path is refused before any work is done. */
export class LogFile {
  private readonly file: number;

  constructor(
    private readonly path: string,
    mode: 'append' | 'replace',
  ) {
    try {
      makeFolder(dirname(path));
      this.file = openSync(path, mode === 'append' ? 'a' : 'w');
    } catch (error) {
      throw new InputError(`Cannot write ${path}: ${fileProblem(error)}.`);
    }
  }

  write(data: Uint8Array | string): void {
    try {
      writeFileSync(this.file, data);
    } catch (error) {
      throw new UserError(`Cannot write ${this.path}: ${fileProblem(error)}.`);
    }
  }

  close(): void {
    closeSync(this.file);
  }
}
