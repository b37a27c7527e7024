/** What to run, when FIRMWARE is a sketch, a project's folder or its settings file. */
import { basename, dirname, join, relative } from 'node:path';
import { InputError } from '../errors.ts';
import { dependOn } from './dependencies.ts';
import { exists, isFile, isFolder, namesIn, statsOf } from './folders.ts';
import {
  findPlatformIoFirmware,
  isPlatformIoProject,
  PLATFORMIO_CONFIG,
  platformIoCommand,
} from './platformio.ts';
import {
  findSketch,
  isSketchFile,
  sketchFoldersIn,
  sketchOfTab,
  sourcesIn,
  tabsIn,
} from './sketch-sources.ts';
import { onlySketchFolder, projectFolder, readWokwiProject, type WokwiProject } from './wokwi.ts';

/** A checkout or an unzip writes a sketch and its firmware at nearly the same time, in any order. */
const SAME_TIME_MS = 2000;

type Choice = ({ sketch: string } | { firmware: string; elf?: string | undefined }) & { notes: string[] };

export function chooseFirmware(path: string, folder: string, project: WokwiProject | undefined): Choice {
  if (isSketchFile(path) && isFile(path)) return { sketch: sketchOfTab(path), notes: [] };
  const sketchBelowProject = isFolder(path) && path !== folder && findSketch(path);
  if (sketchBelowProject) return { sketch: sketchBelowProject, notes: [] };
  if (project && basename(path) !== PLATFORMIO_CONFIG) return chooseByConfig(folder, project);
  if (isPlatformIoProject(folder)) {
    const { firmware, notes } = findPlatformIoFirmware(folder);
    return { firmware, notes: [...notes, ...ageNotes(firmware, folder)] };
  }
  const sketch = sketchOf(folder, undefined);
  if (sketch) return { sketch, notes: [] };
  throw new InputError(
    `${folder} has no wokwi.toml, sketch or ${PLATFORMIO_CONFIG}. ${adviceForEmpty(folder)}`,
  );
}

function chooseByConfig(folder: string, { path, firmware, elf, firmwareError }: WokwiProject): Choice {
  if (firmware && exists(firmware)) return { firmware, elf, notes: ageNotes(firmware, folder) };
  if (firmware && isPlatformIoProject(folder))
    throw firmwareError(`there is no file ${firmware}. Build the sketch first: ${platformIoCommand(folder)}`);
  const sketch = isPlatformIoProject(folder) ? undefined : sketchOf(folder, firmware);
  if (sketch) {
    const reason = firmware ? `${path} names ${firmware}, which is not there` : `${path} names no firmware`;
    return { sketch, notes: [`Using a build of ${sketch}: ${reason}.`] };
  }
  throw firmwareError(
    firmware
      ? `there is no file ${firmware}. Build the sketch first.`
      : `this needs a [wokwi] section with firmware = 'FILE'.`,
  );
}

/** Where the sketch of a project may be. The firmware `blink.ino.hex` comes from a folder `blink`. */
function sketchFolders(folder: string, firmware: string | undefined): string[] {
  const name = basename(firmware ?? '').match(/^(.+)\.ino\./)?.[1];
  const places = [folder, name && join(folder, name), join(folder, 'src'), onlySketchFolder(folder)];
  return places.filter((place) => place !== undefined);
}

function sketchOf(folder: string, firmware: string | undefined): string | undefined {
  const place = sketchFolders(folder, firmware).find((each) => tabsIn(each).length > 0);
  return place && findSketch(place);
}

export interface EditedSketch {
  sketch: string;
  firmware: string;
  /** Since `sinceMs`. */
  isJustSaved: boolean;
}

/**
 * For a project that runs a built file: its sketch, if any source of that has been saved since the file was built.
 * Only PlatformIO can build its own projects.
 */
export function editedSketch(path: string, sinceMs: number): EditedSketch | undefined {
  const folder = projectFolder(path);
  if (folder === undefined || isPlatformIoProject(folder)) return undefined;
  try {
    const choice = chooseFirmware(path, folder, readWokwiProject(path));
    if ('sketch' in choice) return undefined;
    const { firmware } = choice;
    const sketch = sketchOf(folder, firmware);
    if (sketch === undefined) return undefined;
    const root = dirname(sketch);
    // A toolchain leaves copies of the sources in its build folder.
    const sources = sourcesIn(root, [relative(root, dirname(firmware))]).map((each) => join(root, each));
    for (const file of [firmware, ...sources]) dependOn(file, 'contents');
    const isSavedAfter = (ms: number): boolean => sources.some((source) => savedMs(source) > ms);
    const isJustSaved = isSavedAfter(Math.max(sinceMs, savedMs(firmware)));
    const isEdited = isJustSaved || isSavedAfter(savedMs(firmware) + SAME_TIME_MS);
    return isEdited ? { sketch, firmware, isJustSaved } : undefined;
  } catch (error) {
    // A folder with no clear sketch may still have good firmware.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

const savedMs = (path: string): number => statsOf(path)?.mtimeMs ?? 0;

/** Testing yesterday's build of today's sketch would be a false pass. */
function ageNotes(firmware: string, folder: string): string[] {
  const builtMs = savedMs(firmware);
  const newer = sketchFolders(folder, firmware)
    .flatMap((each) => namesIn(each).map((name) => join(each, name)))
    .find((path) => /\.(ino|c|cpp|h)$/.test(path) && savedMs(path) > builtMs + SAME_TIME_MS);
  return newer ? [`${newer} has changed since ${firmware} was built.`] : [];
}

function adviceForEmpty(folder: string): string {
  const names = namesIn(folder);
  // Notepad adds .txt, and Explorer hides it.
  const misnamed = names.find((name) => /^wokwi\.(toml\.)?txt$|\.ino\.txt$/i.test(name));
  if (misnamed)
    return `Rename ${misnamed} to ${/\.ino\./i.test(misnamed) ? misnamed.slice(0, -4) : 'wokwi.toml'}.`;
  const built = names.find((name) => /\.(hex|elf)$/i.test(name));
  const example = built ? join(folder, built) : sketchFoldersIn(folder)[0];
  return `Name a sketch, a .hex or an .elf file instead${example ? `, such as ${example}` : ''}.`;
}
