/** All that a page needs to run one project. It is plain JSON, and names no folder of the user's. */
import type { SourcePlace, Variable } from '../board/debug-info.ts';
import type { Layout } from '../board/layout.ts';
import type { BoardKind, Landmarks } from '../board/plain-types.ts';

export interface Project {
  /** Its folder's name, or its file's. */
  name: string;
  /** From `--clock`, which wins over the diagram. */
  clockHz?: number | undefined;
  firmware: PackedFirmware;
  /** None for a bare board. */
  circuit?: PackedCircuit | undefined;
  /** What follows `masterbrain test` to test this same project, word by word. */
  testArguments: string[];
}

export interface PackedFirmware {
  name: string;
  /** Two hex digits a byte, like `eeprom`. */
  flash: string;
  eeprom?: string | undefined;
  landmarks?: Landmarks | undefined;
  /** From an ELF. Each run of flash has the places of its first byte, and lasts until the next run. */
  debug?: { runs: { start: number; places: SourcePlace[] }[]; variables: Variable[] } | undefined;
  warnings: string[];
}

export interface PackedCircuit extends Layout {
  boardId: string;
  boardKind: BoardKind;
  clockHz?: number | undefined;
  /** What its serial monitor adds to a typed line, if it says. */
  newline?: 'lf' | 'cr' | 'crlf' | 'none' | undefined;
  /** The user's own parts, as a script that leaves their definitions in `self.ownParts`. */
  ownPartsScript?: string | undefined;
  warnings: string[];
}

/** What the page is told of the project, at first and at each change. */
export type ProjectNews =
  | { kind: 'ready'; project: Project }
  | { kind: 'building' }
  /** A compiler's error, a bad diagram, or a missing file. It may have many lines. */
  | { kind: 'broken'; message: string }
  | { kind: 'server-gone' }
  /** It is back, and the project is as it was. */
  | { kind: 'unchanged' };
