import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../support/fixtures.ts';

export const BIN = `${ROOT}/host/bin/masterbrain.js`;

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function medianOf(runs: number, measure) {
  const values = [];
  for (let run = 0; run < runs; run++) values.push(await measure());
  return median(values);
}

/** Prints a figure beside its target. A miss makes the benchmark exit 1. */
export function report(
  name: string,
  value: number,
  unit: string,
  { under, atLeast }: { under?: number; atLeast?: number } = {},
) {
  const missed = value >= under || value < atLeast || Number.isNaN(value);
  const target =
    under === undefined ? atLeast && `at least ${atLeast}` : `under ${Number(under.toPrecision(3))}`;
  const verdict = target ? `${missed ? 'MISSED' : 'met'}: ${target}` : '';
  console.log(`${name.padEnd(56)}${value.toFixed(2).padStart(9)} ${unit.padEnd(4)} ${verdict}`.trimEnd());
  if (missed) process.exitCode = 1;
}

/** Starts a program, and resolves once it has printed `text` on either stream. */
export function startUntil(text: string, command: string, args: string[]) {
  const startMs = performance.now();
  const child = spawn(command, args);
  let output = '';
  return new Promise<{ child; seconds: number }>((resolve, reject) => {
    const hear = (chunk) => {
      output = output.slice(-1000) + chunk;
      if (output.includes(text)) resolve({ child, seconds: (performance.now() - startMs) / 1000 });
    };
    child.stdout.on('data', hear);
    child.stderr.on('data', hear);
    child
      .on('error', reject)
      .on('close', () => reject(new Error(`${command} never printed "${text}":\n${output}`)));
  });
}

/** Times a whole process, which must succeed and print `text`. */
export async function timeProcess(text: string, command: string, args: string[]) {
  const startMs = performance.now();
  const { child } = await startUntil(text, command, args);
  const code = child.exitCode ?? (await once(child, 'exit'))[0];
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited ${code}`);
  return (performance.now() - startMs) / 1000;
}

/** From /proc, so Linux only. */
export function cpuSeconds(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

export async function percentOfCore(pids: number[], seconds = 5) {
  const used = () => pids.reduce((sum, pid) => sum + cpuSeconds(pid), 0);
  const before = used();
  await sleep(seconds * 1000);
  return ((used() - before) / seconds) * 100;
}

export function peakMegabytes(pid: number) {
  return (Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6;
}
