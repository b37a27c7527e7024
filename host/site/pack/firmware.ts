import { basename } from 'node:path';
import { loadFirmware } from '../../files/firmware.ts';
import { type EditedSketch, editedSketch } from '../../files/project.ts';
import { canBuildSketches } from '../../files/sketch-build.ts';
import type { PackedFirmware } from '../../workbench/project.ts';
import { packDebugInfo } from './debug-info.ts';

const hexOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

/**
 * Somebody who saves a sketch expects to see it run, even if wokwi.toml names a hex. So the sketch is then built, until
 * that hex is the newer again. `loadedPath` is the FIRMWARE that gives another command the same program.
 */
export function packFirmware(
  path: string,
  editsSinceMs: number | undefined,
  onNote: (note: string) => void,
): { firmware: PackedFirmware; loadedPath: string } {
  const edited = editsSinceMs === undefined ? undefined : editedSketch(path, editsSinceMs);
  const isRebuilt = edited?.isJustSaved === true && canBuildSketches();
  const loadedPath = isRebuilt ? edited.sketch : path;
  if (isRebuilt)
    onNote(`Using a build of ${edited.sketch}: it has changed since ${edited.firmware} was built.`);

  const { name, flash, eeprom, landmarks, debugInfo, notes, warnings: own } = loadFirmware(loadedPath);
  const warnings = edited && !isRebuilt ? [...own, staleWarning(edited)] : own;
  for (const entry of [...notes, ...warnings]) onNote(entry);
  return {
    loadedPath,
    firmware: {
      name: basename(name),
      flash: hexOf(flash),
      eeprom: eeprom && hexOf(eeprom),
      landmarks,
      debug: debugInfo && packDebugInfo(debugInfo, flash.length),
      warnings,
    },
  };
}

function staleWarning({ sketch, firmware }: EditedSketch): string {
  const advice = canBuildSketches()
    ? 'Save the sketch again to have it built.'
    : 'Build that again, or install arduino-cli to have each save built.';
  return `Warning unsimulated: the changes to ${sketch} are not in ${firmware}, which is still running. ${advice}`;
}
