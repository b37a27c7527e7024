import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { errorMessage } from '../../../errors.ts';
import { type Claim, SCENARIO_FILE, type WrittenScenario } from '../../test-calls.ts';
import type { Bench } from '../bench.ts';
import { download } from '../download.ts';
import { Preformatted } from '../shell/preformatted.tsx';
import { testCommand } from './command.ts';
import { revealIn } from './keep-in-view.ts';
import { StateForm, TextForm } from './mark-forms.tsx';
import { RecordedList } from './recorded-list.tsx';
import { useNews } from './use-news.ts';

const EXACT_REMARK =
  'It passes only with its exact timing, so a small change to the firmware may fail it. Marks of states that last longer make a sturdier test.';

interface Props {
  bench: Bench;
  onRun(scenario: WrittenScenario): void;
}

export function RecordCard({ bench, onRun }: Props): JSX.Element {
  const recording = useNews(bench, (seen) => bench.ask('recordingNews', seen));
  const [said, setSaid] = useState({ status: '', problem: '' });
  const [isWriting, setIsWriting] = useState(false);
  /** It outlives its recording, which running it ends, until another recording has begun. */
  const [kept, setKept] = useState<{ scenario: WrittenScenario; bench: Bench }>();
  const { markIds = [], rows = [], isScripted = false } = recording ?? {};
  const isCurrent = kept?.bench === bench && String(kept.scenario.markIds) === String(markIds);
  const written = isCurrent || rows.length === 0 ? kept?.scenario : undefined;
  const say = (status: string, problem = ''): void => setSaid({ status, problem });
  // A closed bench never answers.
  useLayoutEffect(() => {
    setIsWriting(false);
    say('');
  }, [bench]);
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (said.problem || written) revealIn(card.current, card.current?.lastElementChild);
  }, [said]);

  const mark = async (claim: () => Claim): Promise<boolean> => {
    try {
      say(`Marked: ${await bench.ask('mark', claim())}`);
      setKept(undefined);
      return true;
    } catch (error) {
      say('', errorMessage(error));
      return false;
    }
  };

  const use = async (action: (scenario: WrittenScenario) => void): Promise<void> => {
    if (isWriting) return;
    if (written) return action(written);
    setIsWriting(true);
    say('Trying the scenario on a spare board…');
    try {
      const scenario = await bench.ask('writeScenario');
      setKept({ scenario, bench });
      say('The scenario has passed on a spare board.');
      action(scenario);
    } catch (error) {
      say('', errorMessage(error));
    }
    setIsWriting(false);
  };

  const remove = (id: number): void => {
    bench.tell('removeMark', id);
    setKept(undefined);
    say('The mark is removed.');
  };

  const startAgain = (): void => {
    bench.tell('restart');
    bench.tell('setPaused', false);
    setKept(undefined);
    say('');
  };

  return (
    <section class="tests card" aria-label="Record a test" ref={card}>
      <h2>Record a test</h2>
      <p class="aside">
        {isScripted
          ? 'A scenario has played this run. To record a test, start again.'
          : 'All that you do is recorded, from power-on. Play with the circuit, and mark what should be true. For something brief, pause or go back in time.'}
      </p>
      <StateForm bench={bench} isDisabled={isScripted} onMark={mark} />
      <TextForm bench={bench} isDisabled={isScripted} onMark={mark} />
      {recording && rows.length > 0 && <RecordedList recording={recording} onRemove={remove} />}
      <div class="line">
        <button
          type="button"
          class="primary"
          onClick={() => use(({ text }) => download(SCENARIO_FILE, text))}
        >
          Download test
        </button>
        <button type="button" onClick={() => use(onRun)}>
          Run test
        </button>
        <button type="button" onClick={startAgain}>
          Start again
        </button>
      </div>
      <div class="tests-said">
        <p class="aside" role="status">
          {said.status}
        </p>
        <div class="tests-problem" role="alert">
          {said.problem && <Preformatted text={said.problem} />}
        </div>
      </div>
      {written && (
        <div class="tests-written">
          <p class="aside">
            Put {SCENARIO_FILE} in the folder that this command's paths start from, and run it there:
          </p>
          <Preformatted text={testCommand(bench.project.testArguments, written.timeoutMs)} />
          {written.isExact && <p class="aside">{EXACT_REMARK}</p>}
          <details>
            <summary>Show {SCENARIO_FILE}</summary>
            <Preformatted text={written.text} />
          </details>
        </div>
      )}
    </section>
  );
}
