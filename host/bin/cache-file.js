// A file in the cache is a line of comment, with a checksum and a heading in JSON, and then its contents.
const { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { dirname } = require('node:path');
const { crc32 } = require('node:zlib');

/** Where the heading starts, after `//` and the checksum of all the rest. */
const HEADING_AT = 10;

/** @param {Buffer} bytes */
function checksum(bytes) {
  // Node 21 has no crc32.
  const digits =
    crc32?.(bytes).toString(16) ?? require('node:crypto').createHash('sha1').update(bytes).digest('hex');
  return `//${digits}`.padEnd(HEADING_AT).slice(0, HEADING_AT);
}

/**
 * @param {string} path
 * @returns {{ heading: unknown, contents: Buffer } | undefined} undefined if it is missing or damaged
 */
function readCacheFile(path) {
  try {
    const file = readFileSync(path);
    if (file.toString('latin1', 0, HEADING_AT) !== checksum(file.subarray(HEADING_AT))) return undefined;
    const lineEnd = file.indexOf('\n');
    return {
      heading: JSON.parse(file.toString('utf8', HEADING_AT, lineEnd)),
      contents: file.subarray(lineEnd + 1),
    };
  } catch {
    return undefined;
  }
}

/**
 * Writes by way of a rename, because tests run many at once.
 * @param {string} path
 * @param {object} heading
 * @param {Buffer} contents
 * @returns {boolean} false if it cannot, as in a read-only installation
 */
function writeCacheFile(path, heading, contents) {
  const body = Buffer.concat([Buffer.from(`${JSON.stringify(heading)}\n`), contents]);
  const draft = `${path}.${Math.random()}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(draft, Buffer.concat([Buffer.from(checksum(body)), body]));
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
    return true;
  } catch {
    return false;
  }
}

module.exports = { readCacheFile, writeCacheFile };
