import { supervise, supervisorOf } from '../../../board/supervisor.ts';
import { DEFAULT_TIMEOUT_MS } from '../../../board/time-limit.ts';
import type { Tool } from '../../../board/tool.ts';
import { InputError, UserError } from '../../../errors.ts';
import { overLimit } from '../../../files/sizes.ts';
import { Harness } from '../../../testing/harness.ts';
import { parseScenario, SCENARIO_LIMIT_BYTES } from '../../../testing/parse-scenario.ts';
import type { Verdict } from '../../../testing/run.ts';
import { utf8 } from '../../../text.ts';
import { SCENARIO_FILE, type WrittenScenario } from '../../test-calls.ts';
import type { OpenProject } from '../open-project.ts';
import { compose, FORMS } from './compose.ts';
import { judge } from './judge.ts';
import { PagePictures } from './page-pictures.ts';
import { rehearse } from './rehearsal.ts';
import { SpareTime } from './spare-time.ts';
import type { Entry } from './timeline.ts';

/** The time limit leaves room for firmware that gets this much slower. */
const HEADROOM = 1.2;
const TIMEOUT_UNIT_MS = 10_000;

/** The most readable form of the recording that passes. The entries end with a mark. */
export async function writeScenario(
  project: OpenProject,
  entries: Entry[],
  signal: AbortSignal,
): Promise<Omit<WrittenScenario, 'markIds'>> {
  const time = new SpareTime(signal);
  const rehearsal = await rehearse(project, entries, time);
  const verdicts = new Map<string, Verdict>();
  let problem = '';
  for (const form of FORMS) {
    const text = textOf(compose(entries, rehearsal, form));
    const verdict = verdicts.get(text) ?? (await tryOut(project, text, time));
    signal.throwIfAborted();
    verdicts.set(text, verdict);
    problem = verdict.message;
    if (verdict.outcome !== 'passed') continue;
    const timeoutMs = timeoutFor(verdict.boardTimeMs ?? 0);
    const remark = timeoutMs
      ? `# Too long for the default time limit. Run it with --timeout ${timeoutMs}.\n`
      : '';
    return { text: remark + text, isExact: form === 'exact', timeoutMs };
  }
  throw new UserError(
    `No scenario made from this recording passes, not even with its exact timing.\n${problem}`,
  );
}

function textOf(steps: string[][]): string {
  const items = steps.map((lines) => `  - ${lines.join('\n    ')}\n`);
  return `name: recorded in the workbench\nversion: 1\nsteps:\n${items.join('')}`;
}

/** Each of its waits has a timeout, so it needs no limit. */
async function tryOut(project: OpenProject, text: string, time: SpareTime): Promise<Verdict> {
  const bytes = utf8(text);
  // With room for a remark.
  if (bytes.length > SCENARIO_LIMIT_BYTES - 100)
    return { outcome: 'failed', message: `Cannot use ${SCENARIO_FILE}: ${overLimit(SCENARIO_LIMIT_BYTES)}.` };
  const inTurns: Tool = {
    attach: (uno) => supervise(uno, { ...supervisorOf(uno), runSlowly: (ticks) => time.run(uno, ticks) }),
    finish() {},
  };
  try {
    const pictures = new PagePictures();
    const scenario = parseScenario(bytes, SCENARIO_FILE, { diagram: project.diagram, pictures });
    const board = Harness.emulating({ ...project, tools: [inTurns] });
    return await judge(board, {
      scenario,
      pictures,
      timeoutMs: Number.POSITIVE_INFINITY,
      interruption: time.signal,
    });
  } catch (error) {
    // A value that has been rounded may be out of its range.
    if (error instanceof InputError) return { outcome: 'failed', message: error.message };
    throw error;
  }
}

function timeoutFor(boardTimeMs: number): number | undefined {
  const neededMs = Math.ceil((HEADROOM * boardTimeMs) / TIMEOUT_UNIT_MS) * TIMEOUT_UNIT_MS;
  return neededMs > DEFAULT_TIMEOUT_MS ? neededMs : undefined;
}
