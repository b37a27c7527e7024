import { useState } from 'preact/hooks';
import { DEFAULT_TIMEOUT_MS } from '../../../board/time-limit.ts';
import { errorMessage, UserError } from '../../../errors.ts';
import { SCENARIO_FILE, type WrittenScenario } from '../../test-calls.ts';
import type { Bench } from '../bench.ts';

interface Settings {
  scenario: File | undefined;
  pictures: File[];
  /** As typed, in milliseconds. */
  timeout: string;
  atFullSpeed: boolean;
}

/** What is to be run, and how. It outlives a rebuild, so that the same scenario can try the new firmware. */
export interface Runner extends Settings {
  /** Why the last run did not start. */
  problem: string;
  set(change: Partial<Settings>): void;
  choose(files: File[]): void;
  runWritten(scenario: WrittenScenario): void;
  runAgain(): void;
}

const isPng = ({ name }: File): boolean => /\.png$/i.test(name);

export function useRunner(bench: Bench): Runner {
  const [problem, setProblem] = useState('');
  const [settings, setSettings] = useState<Settings>({
    scenario: undefined,
    pictures: [],
    timeout: String(DEFAULT_TIMEOUT_MS),
    atFullSpeed: false,
  });
  const set = (change: Partial<Settings>): void => setSettings((latest) => ({ ...latest, ...change }));

  const run = async (change: Partial<Settings>): Promise<void> => {
    const { scenario, pictures, timeout, atFullSpeed } = { ...settings, ...change };
    set(change);
    setProblem('');
    try {
      if (!scenario) throw new UserError('Now choose the scenario that compares with those pictures.');
      if (!/^\d+$/.test(timeout.trim()))
        throw new UserError('The time limit is a whole number of milliseconds, or 0 for none.');
      await bench.ask('runScenario', { scenario, pictures, timeoutMs: Number(timeout), atFullSpeed });
      bench.refresh();
    } catch (error) {
      setProblem(errorMessage(error));
    }
  };

  return {
    ...settings,
    problem,
    set,
    choose(files) {
      const [scenario = settings.scenario, another] = files.filter((file) => !isPng(file));
      if (another)
        return setProblem('Choose one scenario at a time, with any pictures that it compares with.');
      // Another scenario's pictures may have the same names.
      const isAnother = settings.scenario !== undefined && scenario !== settings.scenario;
      const chosen = [...(isAnother ? [] : settings.pictures), ...files.filter(isPng)];
      void run({ scenario, pictures: [...new Map(chosen.map((file) => [file.name, file])).values()] });
    },
    runWritten({ text, timeoutMs = DEFAULT_TIMEOUT_MS }) {
      void run({ scenario: new File([text], SCENARIO_FILE), pictures: [], timeout: String(timeoutMs) });
    },
    runAgain: () => void run({}),
  };
}
