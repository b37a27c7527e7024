import { pathToFileURL } from 'node:url';
import { register } from 'tsx/esm/api';
import { packagePath } from '../paths.js';

// The namespace keeps tsx away from the user's own modules, and their tsconfig.json away from ours.
const loader = register({ namespace: 'masterbrain', tsconfig: false });

/**
 * Imports one of the package's TypeScript modules.
 * @param {string} entry its path from the root of the package
 * @returns {Promise<unknown>}
 */
export function load(entry) {
  return loader.import(pathToFileURL(packagePath(entry)).href, import.meta.url);
}
