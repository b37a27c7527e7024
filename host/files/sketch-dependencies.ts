/** What a build has read, from the .d files that GCC leaves beside its objects. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isFile, isFolder } from './folders.ts';
import { sourcesIn } from './sketch-sources.ts';

const PLATFORM_SETTINGS = ['platform.txt', 'platform.local.txt', 'boards.txt', 'boards.local.txt'];

/** The absolute path of each file that was compiled or included. */
export function filesRead(buildFolder: string): string[] {
  const rules = readdirSync(buildFolder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(buildFolder, name))
    .filter((path) => path.endsWith('.d') && isFile(path));
  return [...new Set(rules.flatMap((path) => prerequisites(readFileSync(path, 'utf8'))))];
}

/** The files that a compiler's messages name. One that fails to compile leaves no .d file. */
export function filesBlamed(output: string): string[] {
  const places = output.matchAll(/^(?:In file included from | +from )?((?:[a-z]:)?[\\/][^:\n]+):\d/gim);
  return [...places].map(([, file]) => resolve(file));
}

/** A rule is in make's syntax, where a backslash continues a line, or escapes a space or a hash. */
function prerequisites(rule: string): string[] {
  const words = rule.replace(/\\\r?\n/g, ' ').match(/(?:\\ |\S)+/g) ?? [];
  return words
    .filter((word) => !word.endsWith(':'))
    .map((word) => resolve(word.replace(/\\([ #])/g, '$1').replaceAll('$$', '$')));
}

/**
 * These files, and whatever else could change their build: their folders, where a new file would be compiled too,
 * the rest of their libraries, and the core's settings.
 */
export function withSurroundings(files: string[]): string[] {
  const folders = new Set(files.map((file) => dirname(file)));
  const libraries = new Set(
    [...folders].flatMap((folder) => folder.match(/^.*[\\/]libraries[\\/][^\\/]+/) ?? []),
  );
  const platforms = [...folders].flatMap((folder) => folder.match(/^.*(?=[\\/]cores[\\/][^\\/]+$)/) ?? []);
  const inLibraries = [...libraries]
    .filter(isFolder)
    .flatMap((library) => sourcesIn(library, ['examples', 'extras']).map((path) => join(library, path)));
  const settings = platforms.flatMap((platform) => PLATFORM_SETTINGS.map((name) => join(platform, name)));
  return [...new Set([...files, ...folders, ...libraries, ...inLibraries, ...settings])];
}
