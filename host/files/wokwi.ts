import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { InputError, lineError } from '../errors.ts';
import { decodeText, tidyPasted } from './encoding.ts';
import { MIB, readLimited } from './read.ts';

const CONFIG_LIMIT_BYTES = MIB;

export interface WokwiProject {
  firmware: string;
  elf: string | undefined;
}

/** The files that a folder's wokwi.toml names. */
export function readWokwiProject(folder: string): WokwiProject {
  const path = join(folder, 'wokwi.toml');
  if (!existsSync(path)) {
    const found = readdirSync(folder).find((name) => /\.(hex|elf)$/i.test(name));
    const example = found ? `, such as ${join(folder, found)}` : '';
    throw new InputError(`${folder} has no wokwi.toml. Name a .hex or an .elf file instead${example}.`);
  }
  const text = decodeText(readLimited(path, CONFIG_LIMIT_BYTES));
  const section = member(parseToml(tidyPasted(text), path), 'wokwi');
  const file = (key: string): string | undefined => {
    const value = member(section, key);
    if (typeof value !== 'string' || value.trim() === '') return undefined;
    const portable = value.trim().replaceAll('\\', '/');
    return isAbsolute(portable) ? portable : join(folder, portable);
  };
  const lineOf = (pattern: RegExp): number =>
    Math.max(
      0,
      text.split('\n').findIndex((line) => pattern.test(line)),
    ) + 1;
  const firmware = file('firmware') ?? file('elf');
  if (!firmware)
    throw lineError(path, lineOf(/\[\s*wokwi/i), `this needs a [wokwi] section with firmware = 'FILE'.`);
  if (!existsSync(firmware)) {
    throw lineError(path, lineOf(/^\s*firmware/i), `there is no file ${firmware}. Build the sketch first.`);
  }
  return { firmware, elf: file('elf') };
}

/** The ids that a folder's diagram.json gives to an Uno or a Nano, or undefined without a readable diagram. */
export function readBoardIds(folder: string): string[] | undefined {
  try {
    const parts = member(
      JSON.parse(decodeText(readLimited(join(folder, 'diagram.json'), CONFIG_LIMIT_BYTES))),
      'parts',
    );
    if (!Array.isArray(parts)) return undefined;
    const boards = parts.filter((part) => /arduino-(uno|nano)$/.test(String(member(part, 'type'))));
    return boards.map((part) => String(member(part, 'id')));
  } catch {
    return undefined;
  }
}

function member(table: unknown, key: string): unknown {
  return Object.entries(table ?? {}).find(([name]) => name.toLowerCase() === key)?.[1];
}

function parseToml(text: string, path: string): unknown {
  // Loaded here, so that running a plain hex file does not pay for it.
  const { parse, TomlError }: typeof import('smol-toml') = createRequire(import.meta.url)('smol-toml');
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw lineError(path, error.line, `${error.message.split('\n')[0]}.`);
  }
}
