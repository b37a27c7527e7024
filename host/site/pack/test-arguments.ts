import { basename, dirname, isAbsolute, resolve, sep } from 'node:path';
import { circuitOfFlags } from '../../files/circuit/find.ts';
import { projectFolder } from '../../files/wokwi.ts';
import type { ProjectFlags } from '../build.ts';
import { isTooHighToNameFrom, pathWithin } from './hide-paths.ts';

/** To be run in the current folder. For a project that is somewhere else, in the folder that holds the project. */
export function testArguments(
  firmwarePath: string,
  diagramPath: string | undefined,
  { diagramFile, part = [], clock }: ProjectFlags,
): string[] {
  const here = process.cwd();
  const isHere =
    !isTooHighToNameFrom(here) && (!isAbsolute(firmwarePath) || pathWithin(here, firmwarePath) !== undefined);
  const base = isHere ? here : dirname(resolve(projectFolder(firmwarePath) ?? firmwarePath));
  const word = (path: string): string => {
    const way = isHere && !isAbsolute(path) ? path : (pathWithin(base, path) ?? basename(path));
    return way.startsWith('-') ? `.${sep}${way}` : way || '.';
  };
  // A sketch that runs in place of its project's hex may not lead back to the project.
  const isDiagramNamed = diagramFile !== undefined || circuitOfFlags(firmwarePath, {}).path === undefined;
  return [
    word(firmwarePath),
    ...(diagramPath !== undefined && isDiagramNamed ? ['--diagram-file', word(diagramPath)] : []),
    ...part.flatMap((path) => ['--part', word(path)]),
    ...(clock === undefined ? [] : ['--clock', `${clock / 1e6}MHz`]),
  ];
}
