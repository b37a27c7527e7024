import { fileURLToPath } from 'node:url';

/**
 * @param {string} relative a path from the root of the package
 * @returns {string}
 */
export function packagePath(relative) {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}

export const SHIPPED_HEX = packagePath('firmware/masterbrain.hex');
