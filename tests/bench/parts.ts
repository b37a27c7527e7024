import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sketchFolder } from '../support/fixtures.ts';
import { inScratchFolder, report } from './measure.ts';
import { PART_STEPS } from './part-scenarios.ts';
import { buildOurBundle, PREPARE } from './runners.ts';
import { chosenWorkloads } from './settings.ts';
import { timeInTurns } from './turns.ts';
import { PART_WORKLOADS } from './workloads.ts';

/** The timed run is the one that is checked: it fails if the part shows the wrong thing, or at any warning. */
function timeWorkload(name: string, folder: string) {
  const workload = { name, ...PART_WORKLOADS[name] };
  const scenario = join(folder, 'scenario.yaml');
  const steps = PART_STEPS[name]({ 'wait-serial': `${workload.lastLine}\r\n` }, folder);
  writeFileSync(scenario, JSON.stringify({ steps }));
  const flags = [
    '--diagram-file',
    join(sketchFolder(name), 'diagram.json'),
    '--scenario',
    scenario,
    '--strict',
  ];
  return timeInTurns({ ours: PREPARE.ours(workload, flags), simavr: PREPARE.simavr(workload) });
}

export async function parts() {
  await buildOurBundle();
  for (const name of chosenWorkloads(Object.keys(PART_WORKLOADS))) {
    const { ours, simavr } = await inScratchFolder((folder) => timeWorkload(name, folder));
    report(`${name}, with its parts`, ours, 's');
    report('  on simavr, with nothing attached', simavr, 's');
    report('  against simavr', simavr / ours, 'x', { atLeast: 3 });
  }
}
