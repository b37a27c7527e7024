import { showWarning } from '../errors.ts';
import { findCircuit } from '../files/circuit/find.ts';
import { loadFirmware } from '../files/firmware.ts';
import { CoverageCollector } from '../tools/coverage-collector.ts';
import type { Board, BootOptions, Coverage, CoverageOptions } from './api.d.ts';
import { checkedBootOptions, checkedCoverageOptions, checkedPath } from './boot-arguments.ts';
import { Harness } from './harness.ts';

/** A suite boots the same files again and again. */
const shownNotes = new Set<string>();

export async function boot(file: string | URL, options?: BootOptions): Promise<Board> {
  const firmwarePath = checkedPath(file);
  const { diagram: diagramFile, parts, coverage, ...settings } = checkedBootOptions(options);
  const firmware = loadFirmware(firmwarePath);
  const tools = coverage ? [coverage.toolFor(firmware)] : [];
  const circuit = findCircuit({ firmwarePath, diagramFile, parts, option: "boot's option diagram" });
  const diagram = await circuit.load();
  for (const note of [...firmware.notes, ...circuit.notes]) {
    if (!shownNotes.has(note)) showWarning(note);
    shownNotes.add(note);
  }
  const board = Harness.emulating({ ...settings, firmware, diagram, tools, onWarning: showWarning });
  // A run of no length brings the project's warnings, which a test that only reads a pin would miss.
  if (diagram || firmware.warnings.length > 0) board.emulator.idleUntil(0);
  return board;
}

export async function collectCoverage(options?: CoverageOptions): Promise<Coverage> {
  return new CoverageCollector(checkedCoverageOptions(options).all);
}
