import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileSketch } from '../../firmware/tools/toolchain.ts';
import { hexPath, sketchFolder } from '../support/fixtures.ts';
import { BIN, median, report, timeProcess } from './measure.ts';

const RUNS = Number(process.env.RUNS ?? 3);
/** These are slow, and no target rests on them. */
const RUN_ONCE = ['interpreter', 'stock avr8js'];
/** QEMU keeps no timing, and never finishes some ordinary sketches. */
const QEMU_PATIENCE_MS = 6000;

/** Each workload's last line. The targets are set over the first five. */
const WORKLOADS = {
  scoring: 'done 2788526236',
  floats: 'done 360051',
  strings: 'done 7528',
  delays: 'done 20',
  printing: 'done 1500',
  indirect: 'done 343586961',
  ticking: 'done 400000',
  pulsing: 'done 7',
};

/** QEMU never exits, so it is timed to its last line. NaN if that does not come. */
function timeQemu(lastLine: string, elf: string) {
  const startMs = performance.now();
  const args = ['-machine', 'uno', '-bios', elf, '-display', 'none', '-monitor', 'none', '-serial', 'stdio'];
  const qemu = spawn('qemu-system-avr', args, { timeout: QEMU_PATIENCE_MS, killSignal: 'SIGKILL' });
  let output = '';
  let seconds = Number.NaN;
  qemu.stdout.on('data', (chunk) => {
    output += chunk;
    if (!output.endsWith(`${lastLine}\r\n`)) return;
    seconds = (performance.now() - startMs) / 1000;
    qemu.kill('SIGKILL');
  });
  return new Promise<number>((resolve, reject) =>
    qemu.on('error', reject).on('close', () => resolve(seconds)),
  );
}

/** Each times a whole process, and checks its output. */
const RUNNERS = {
  ours: (line, hex) => timeProcess(`${line}\r\n`, process.execPath, [BIN, 'test', hex]),
  interpreter: (line, hex) =>
    timeProcess(`${line}\r\n`, process.execPath, [BIN, 'test', hex, '--engine', 'interpreter']),
  'stock avr8js': (line, hex) =>
    timeProcess(`${line}\r\n`, process.execPath, [
      '--import',
      'tsx',
      `${import.meta.dirname}/stock-run.ts`,
      hex,
    ]),
  simavr: (line, hex) => timeProcess(`${line}..`, 'simavr', ['-m', 'atmega328p', '-f', '16000000', hex]),
  QEMU: (line, _, elf) => timeQemu(line, elf),
};

async function timeWorkload(name: string, elf: string) {
  writeFileSync(elf, compileSketch(sketchFolder(name)).elf);
  const runners = Object.entries(RUNNERS);
  const times = Object.fromEntries(runners.map(([runner]) => [runner, []]));
  // In turns, so that a busy moment on the computer does not fall on one runner.
  for (let run = 0; run < RUNS; run++) {
    for (const [runner, time] of runners) {
      const isSettled = times[runner].some(Number.isNaN) || (run > 0 && RUN_ONCE.includes(runner));
      if (!isSettled) times[runner].push(await time(WORKLOADS[name], hexPath(name), elf));
    }
  }
  return Object.fromEntries(Object.entries(times).map(([runner, seconds]) => [runner, median(seconds)]));
}

const geometricMean = (values: number[]) => values.reduce((a, b) => a * b) ** (1 / values.length);

export async function engines() {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  const row = (cells: string[]) => console.log(`| ${cells.map((cell) => cell.padEnd(15)).join(' | ')} |`);
  console.log(
    `Seconds, as the median of ${RUNS} (${RUN_ONCE.join(' and ')} run once), and speed against simavr's\n`,
  );
  row(['Workload', ...Object.keys(RUNNERS)]);
  const results = {};
  for (const name of Object.keys(WORKLOADS)) {
    const seconds = await timeWorkload(name, join(folder, 'sketch.elf'));
    const cell = (time) =>
      time > 0 ? `${time.toFixed(2)} (${(seconds.simavr / time).toFixed(1)}x)` : 'no answer';
    row([name, ...Object.keys(RUNNERS).map((runner) => cell(seconds[runner]))]);
    results[name] = seconds;
  }
  rmSync(folder, { recursive: true });

  const speeds = Object.values(results).map(({ ours, simavr }) => simavr / ours);
  console.log();
  report('Against simavr, geometric mean of all', geometricMean(speeds), 'x');
  report('Against simavr, geometric mean of the first five', geometricMean(speeds.slice(0, 5)), 'x', {
    atLeast: 5,
  });
  for (const [i, name] of Object.keys(results).entries())
    report(`Against simavr, on ${name}`, speeds[i], 'x', { atLeast: 3 });
  for (const name of ['scoring', 'floats'])
    report(`Our time over QEMU's, on ${name}`, results[name].ours / results[name].QEMU, 'x');
}
