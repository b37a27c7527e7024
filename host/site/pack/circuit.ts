import { runInNewContext } from 'node:vm';
import type { LoadedDiagram } from '../../board/diagram.ts';
import { InputError } from '../../errors.ts';
import { type CircuitFlags, circuitOfFlags } from '../../files/circuit/find.ts';
import { loadDiagram } from '../../files/circuit/load.ts';
import type { PackedCircuit } from '../../workbench/project.ts';
import { bundleOwnParts } from './own-parts.ts';

/** A part that never returns would leave the page waiting for ever. */
const LOAD_LIMIT_MS = 10_000;

interface Packed {
  circuit?: PackedCircuit;
  diagramPath?: string;
  partSources: string[];
}

export async function packCircuit(
  firmwarePath: string,
  flags: CircuitFlags,
  onNote: (note: string) => void,
): Promise<Packed> {
  const { path, notes, load } = circuitOfFlags(firmwarePath, flags);
  const { part = [] } = flags;
  for (const note of notes) onNote(note);
  const own = part.length > 0 ? await bundleOwnParts(part) : undefined;
  const diagram = own && path !== undefined ? loadInTime(path, part) : await load();
  if (!diagram) return { partSources: [] };

  const { boardId, boardKind, clockHz, newline, warnings } = diagram;
  for (const warning of warnings) onNote(warning);
  return {
    circuit: {
      ...diagram.layout(),
      boardId,
      boardKind,
      clockHz,
      newline,
      ownPartsScript: own?.code,
      warnings,
    },
    diagramPath: path,
    partSources: own?.sources ?? [],
  };
}

function loadInTime(path: string, parts: string[]): LoadedDiagram {
  try {
    return runInNewContext('load()', { load: () => loadDiagram(path, parts) }, { timeout: LOAD_LIMIT_MS });
  } catch (error) {
    // It comes from the other context, so it is not one of our Errors.
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new InputError(
      `Your own parts have not loaded after ${LOAD_LIMIT_MS / 1000} s. Look for an endless loop in ${parts.join(', ')}.`,
    );
  }
}
