import { basename, resolve } from 'node:path';
import type { DebugInfo } from '../board/debug-info.ts';
import type { Firmware } from '../board/firmware.ts';
import { type CircuitFlags, circuitOfFlags } from '../files/circuit/find.ts';
import { loadFirmware } from '../files/firmware.ts';
import type { PackedFirmware, Project } from '../workbench/project.ts';

export interface ProjectFlags extends CircuitFlags {
  clock?: number;
}

const hexOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

export async function packProject(path: string, flags: ProjectFlags): Promise<Project> {
  const firmware = loadFirmware(path);
  const diagram = await circuitOfFlags(path, flags).load();
  return {
    name: basename(resolve(path)),
    clockHz: flags.clock,
    firmware: packFirmware(firmware),
    circuit: diagram && {
      ...diagram.layout(),
      boardId: diagram.boardId,
      boardKind: diagram.boardKind,
      clockHz: diagram.clockHz,
      newline: diagram.newline,
      warnings: diagram.warnings,
    },
    testArguments: [path],
  };
}

function packFirmware({
  name,
  flash,
  eeprom,
  landmarks,
  debugInfo,
  warnings = [],
}: Firmware): PackedFirmware {
  return {
    name: basename(name),
    flash: hexOf(flash),
    eeprom: eeprom && hexOf(eeprom),
    landmarks,
    debug: debugInfo && packDebugInfo(debugInfo, flash.length),
    warnings,
  };
}

function packDebugInfo(info: DebugInfo, flashBytes: number): PackedFirmware['debug'] {
  const runs = [];
  let last = '';
  for (let start = 0; start < flashBytes; start += 2) {
    const places = info
      .placesAt(start)
      .map((place) => ({ ...place, file: place.file && info.shortPath(place.file) }));
    const key = JSON.stringify(places);
    if (key !== last) runs.push({ start, places });
    last = key;
  }
  return { runs, variables: info.variables() };
}
