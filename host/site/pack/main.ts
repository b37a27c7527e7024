/** What runs in a build's process: it loads the project as `masterbrain test` would, and packs it for a page. */
import { basename, resolve } from 'node:path';
import { UserError } from '../../errors.ts';
import { recordDependencies } from '../../files/dependencies.ts';
import { projectFolder } from '../../files/wokwi.ts';
import type { Project } from '../../workbench/project.ts';
import type { Build, BuildRequest } from '../build.ts';
import { packCircuit } from './circuit.ts';
import { packFirmware } from './firmware.ts';
import { pathHider } from './hide-paths.ts';
import { testArguments } from './test-arguments.ts';

export async function pack({ path, flags, editsSinceMs }: BuildRequest): Promise<Build> {
  const endRecord = recordDependencies();
  const folder = projectFolder(path);
  const hidePaths = pathHider(folder);
  const notes: string[] = [];
  const onNote = (note: string): void => void notes.push(note);
  try {
    // First, because a mistake here is found in far less time than a sketch takes to build.
    const { circuit, diagramPath, partSources } = await packCircuit(path, flags, onNote);
    const { firmware, loadedPath } = packFirmware(path, editsSinceMs, onNote);
    const project: Project = {
      name: basename(resolve(folder ?? path)),
      clockHz: flags.clock,
      firmware: { ...firmware, warnings: firmware.warnings.map(hidePaths) },
      circuit: circuit && { ...circuit, warnings: circuit.warnings.map(hidePaths) },
      testArguments: testArguments(loadedPath, diagramPath, flags),
    };
    return { state: { kind: 'ready', project }, notes, partSources, dependencies: endRecord() };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const dependencies = endRecord();
    const state = { kind: 'broken', message: hidePaths(error.message) } as const;
    return { state, notes, error: error.message, partSources: [], dependencies };
  }
}
