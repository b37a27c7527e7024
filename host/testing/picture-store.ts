import type { Picture } from '../board/parts.ts';

/** Where a scenario's pictures are kept: on a disk, or in a page. */
export interface PictureStore {
  /** The path that a name in the scenario stands for. */
  locate(name: string): string;
  isSameFile(a: string, b: string): boolean;
  /** Told of each picture that a step will compare with, as the scenario is read. */
  claim(path: string): void;
  /** Undefined if there is none. */
  read(path: string): Picture | undefined;
  write(path: string, picture: Picture): void;
}
