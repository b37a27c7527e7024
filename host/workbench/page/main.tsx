import { render } from 'preact';
import { Bench } from './bench.ts';
import { CircuitPanel } from './circuit/circuit-panel.tsx';
import { ControlsPanel } from './controls/controls-panel.tsx';
import { SoundSwitch } from './elements/sound-switch.tsx';
import { followProject } from './news.ts';
import { SignalsPanel } from './signals/signals-panel.tsx';
import { TestsPanel } from './tests/tests-panel.tsx';

followProject(async (news) => {
  if (news.kind !== 'ready') return;
  const bench = await Bench.open(news.project);
  bench.onFrame(({ timeMs }) => {
    document.title = `${timeMs}`;
  });
  render(
    <div>
      <SoundSwitch bench={bench} />
      <CircuitPanel bench={bench} />
      <ControlsPanel bench={bench} />
      <SignalsPanel bench={bench} />
      <TestsPanel bench={bench} />
    </div>,
    document.getElementById('app') as HTMLElement,
  );
});
