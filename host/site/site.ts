export interface SiteFile {
  type: string;
  content: string;
  /** Text that every version of it has. A file of this name without it is somebody else's. */
  mark?: string;
}

/** By name, in one folder. */
export type Site = Map<string, SiteFile>;

export const INDEX = 'index.html';
