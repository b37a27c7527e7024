/** How the page has its worker record and run scenarios. */
import type { Picture } from '../board/plain-types.ts';

/** The name of a recorded one. */
export const SCENARIO_FILE = 'scenario.yaml';

export interface TestCalls {
  /** Answers once there is an edition other than `seen`. */
  recordingNews(seen: number | undefined): Promise<News<Recording>>;
  /** Refuses what is not true at the board's moment. Returns the mark in words. */
  mark(claim: Claim): string;
  removeMark(id: number): void;
  /** Gives only a scenario that has just passed, on a spare board. */
  writeScenario(): Promise<WrittenScenario>;

  runNews(seen: number | undefined): Promise<News<RunProgress | undefined>>;
  /** Restarts the board, and answers as the run begins. A scenario that is refused leaves the board alone. */
  runScenario(request: RunRequest): Promise<void>;
  stopScenario(): void;
}

export interface News<Content> {
  edition: number;
  content: Content;
}

/** A value and a tolerance are as a scenario would have them. An empty tolerance is none. */
export type Claim =
  | { kind: 'state'; partId: string; state: string; value: string | readonly string[]; tolerance: string }
  | { kind: 'pin'; pin: number; high: boolean }
  | { kind: 'printed'; bytes: Uint8Array };

export interface Recording {
  /** The latest inputs and marks, oldest first. */
  rows: RecordedRow[];
  hasEarlierRows: boolean;
  /** The same for the same marks, and so for the same scenario. */
  markIds: number[];
  /** A scenario gave this run's inputs, so it cannot be recorded. */
  isScripted: boolean;
}

export interface RecordedRow {
  timeMs: number;
  text: string;
  /** None for an input. */
  markId: number | undefined;
}

export interface WrittenScenario {
  text: string;
  /** It passed only with every input at its very cycle. */
  isExact: boolean;
  /** The time limit that it needs, if the default is too short. */
  timeoutMs: number | undefined;
  markIds: number[];
}

export interface RunRequest {
  scenario: File;
  /** The PNGs that `compare-with` may name. Their folders do not count. */
  pictures: File[];
  /** 0 for none. */
  timeoutMs: number;
  atFullSpeed: boolean;
}

export interface RunProgress {
  name: string;
  /** What the file may mean otherwise than it was read. */
  notes: string[];
  stepCount: number;
  /** Those near the current one. Numbers count from 1. */
  steps: { number: number; text: string }[];
  /** The step that is running, or at which the run ended. Past the last one if all are done. */
  current: number;
  end: RunEnd | undefined;
}

export interface RunEnd {
  /** A run that was stopped has no verdict. */
  outcome: 'passed' | 'failed' | 'stopped';
  /** A verdict's are as `masterbrain test` words them. */
  headline: string;
  message: string;
  /** Those that `masterbrain test` would have saved, by their paths. */
  pictures: [string, Picture][];
}
