import type { Firmware } from '../link/board.ts';
import { SHIPPED_HEX } from '../paths.js';
import { decodeText } from './encoding.ts';
import { parseHex } from './hex.ts';
import { MIB, readLimited } from './read.ts';

const FIRMWARE_LIMIT_BYTES = 16 * MIB;

export function loadFirmware(path: string = SHIPPED_HEX): Firmware {
  return parseHex(decodeText(readLimited(path, FIRMWARE_LIMIT_BYTES)), path);
}
