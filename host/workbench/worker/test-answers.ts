import type { TestCalls } from '../test-calls.ts';
import type { Player } from './player.ts';
import { Bulletin } from './tests/bulletin.ts';
import { openScenario } from './tests/open-scenario.ts';
import { Recorder } from './tests/recorder.ts';
import { ScenarioRun } from './tests/scenario-run.ts';

export function testAnswers(player: Player): TestCalls {
  let recorder: Recorder;
  let run: ScenarioRun | undefined;
  const recordingNews = new Bulletin(() => recorder.recording);
  const runNews = new Bulletin(() => run?.progress);
  player.onSession((session) => {
    recorder?.close();
    recorder = new Recorder(session, player.isScripted, recordingNews.announce);
    recordingNews.announce();
  });

  return {
    recordingNews: (seen) => recordingNews.next(seen),
    mark: (claim) => recorder.mark(claim),
    removeMark: (id) => recorder.remove(id),
    writeScenario: () => recorder.write(),

    runNews: (seen) => runNews.next(seen),
    async runScenario(request) {
      const scenario = await openScenario(request, player.project.diagram);
      run = new ScenarioRun(player, scenario, request, runNews.announce);
      runNews.announce();
    },
    stopScenario: () => run?.stop(),
  };
}
