import type { FirmwareFile, LoadedFirmware } from '../board/firmware.ts';
import { InputError } from '../errors.ts';
import { SHIPPED_HEX } from '../paths.js';
import { isElf, parseElf } from './elf.ts';
import { decodeText } from './encoding.ts';
import { exists } from './folders.ts';
import { parseHex } from './hex.ts';
import { chooseFirmware } from './project.ts';
import { MIB, readLimited } from './read.ts';
import { buildSketch } from './sketch-build.ts';
import { projectFolder, readWokwiProject, type WokwiProject } from './wokwi.ts';

const FIRMWARE_LIMIT_BYTES = 16 * MIB;

/** A suite boots the same file again and again, and reading it is far quicker than parsing it. */
let lastParsed: { bytes: Uint8Array; firmware: FirmwareFile } | undefined;

type Noted = FirmwareFile & { notes?: string[] };

/**
 * Loads a .hex or an .elf, which are known by their contents; a sketch, which is built; or a project's folder.
 * With no path it loads the game. `elf` runs in place of a project's own firmware, or gives a hex its symbols.
 */
export function loadFirmware(path?: string, { elf }: { elf?: string | undefined } = {}): LoadedFirmware {
  const folder = projectFolder(path);
  if (path === undefined || folder === undefined) {
    const firmware = elf === undefined ? loadFile(path ?? SHIPPED_HEX) : loadElfFor(path, elf);
    return { ...firmware, notes: [], warnings: [] };
  }
  const project = readWokwiProject(path);
  const firmware = elf === undefined ? loadProject(path, folder, project) : loadElfInstead(project, elf);
  return { notes: [], ...firmware, warnings: project?.warnings ?? [], settings: project };
}

function loadProject(path: string, folder: string, project: WokwiProject | undefined): Noted {
  const choice = chooseFirmware(path, folder, project);
  if ('sketch' in choice) {
    const { elf, notes } = buildSketch(choice.sketch, folder);
    return { ...parse(elf, choice.sketch), elf, notes: [...choice.notes, ...notes] };
  }
  const { elf, notes } = choice;
  const firmware = loadFile(choice.firmware);
  if (elf === undefined || !exists(elf)) return { ...firmware, notes };
  const withSymbols = loadFile(elf);
  if (isSameProgram(withSymbols, firmware)) return { ...withSymbols, notes };
  // An ELF left from another build would give wrong names, and a wrong limit for the stack.
  return {
    ...firmware,
    notes: [...notes, `Not using ${elf}: it is from another build than ${firmware.name}.`],
  };
}

function loadElfFor(path: string | undefined, elf: string): FirmwareFile {
  const firmware = loadElf(elf);
  if (path === undefined || isSameProgram(loadFile(path), firmware)) return firmware;
  throw new InputError(`${elf} is from another build than ${path}. Build them again, or name only one.`);
}

function loadElfInstead(project: WokwiProject | undefined, elf: string): Noted {
  const firmware = loadElf(elf);
  const usual = project?.firmware;
  if (usual === undefined || !exists(usual) || holdsProgram(usual, firmware)) return firmware;
  return { ...firmware, notes: [`Running ${elf}, which is not the same program as ${usual}.`] };
}

function loadElf(path: string): FirmwareFile {
  const bytes = readLimited(path, FIRMWARE_LIMIT_BYTES);
  if (!isElf(bytes)) throw new InputError(`${path} is not an ELF file.`);
  return parse(bytes, path);
}

/** A file that is not going to run may be anything, even another chip's. */
function holdsProgram(path: string, firmware: FirmwareFile): boolean {
  try {
    return isSameProgram(loadFile(path), firmware);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function isSameProgram(one: FirmwareFile, other: FirmwareFile): boolean {
  return Buffer.compare(one.flash, other.flash) === 0;
}

function loadFile(path: string): FirmwareFile {
  return parse(readLimited(path, FIRMWARE_LIMIT_BYTES), path);
}

function parse(bytes: Uint8Array, path: string): FirmwareFile {
  if (lastParsed?.firmware.name !== path || Buffer.compare(lastParsed.bytes, bytes) !== 0) {
    lastParsed = {
      bytes,
      firmware: isElf(bytes) ? { ...parseElf(bytes, path), elf: path } : parseHex(decodeText(bytes), path),
    };
  }
  return lastParsed.firmware;
}
