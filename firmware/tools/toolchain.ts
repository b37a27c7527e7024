import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { UserError } from '../../host/errors.ts';

const FQBN = 'arduino:avr:uno';

interface Toolchain {
  command: string;
  versionFlag: string;
  args(sketchFolder: string, buildFolder: string): string[];
}

/** Debian's comes first, because CI builds with it and compares the result. */
const TOOLCHAINS: Toolchain[] = [
  {
    command: 'arduino-builder',
    versionFlag: '-version',
    args: (sketch, build) => [
      ...['-compile', '-fqbn', FQBN, '-warnings', 'all', '-build-path', build, '-tools', '/usr/bin'],
      ...['-hardware', '/usr/share/arduino/hardware', '-hardware', '/usr/share/arduino-builder'],
      // Debian's Arduino core does not compile on its avr-gcc 5.4 without this.
      ...['-prefs', 'compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__'],
      join(sketch, `${basename(sketch)}.ino`),
    ],
  },
  {
    command: 'arduino-cli',
    versionFlag: 'version',
    args: (sketch, build) => ['compile', '--fqbn', FQBN, '--warnings', 'all', '--build-path', build, sketch],
  },
];

const HOW_TO_INSTALL = `Building firmware needs arduino-builder or arduino-cli, and neither is on the PATH.
  Debian or Ubuntu:  sudo apt install gcc-avr avr-libc arduino-core-avr arduino-builder
  Anywhere else:     install arduino-cli (https://arduino.github.io/arduino-cli/), then
                     arduino-cli core install arduino:avr`;

export interface Build {
  toolchain: string;
  hex: string;
  elf: Uint8Array;
  /** The compiler's warnings about the sketch itself, not about the Arduino core. */
  warnings: string[];
}

export function compileSketch(sketchFolder: string): Build {
  const toolchain = TOOLCHAINS.find(({ command, versionFlag }) => !spawnSync(command, [versionFlag]).error);
  if (!toolchain) throw new UserError(HOW_TO_INSTALL);
  const buildFolder = mkdtempSync(join(tmpdir(), 'sketch-'));
  try {
    const run = spawnSync(toolchain.command, toolchain.args(sketchFolder, buildFolder), { encoding: 'utf8' });
    if (run.status !== 0) throw new UserError(`${run.stdout}${run.stderr}${toolchain.command} failed.`);
    const output = join(buildFolder, `${basename(sketchFolder)}.ino`);
    const inSketch = (line: string): boolean =>
      line.startsWith(sketchFolder) || line.startsWith(join(buildFolder, 'sketch'));
    return {
      toolchain: toolchain.command,
      hex: readFileSync(`${output}.hex`, 'utf8').replaceAll('\r\n', '\n'),
      elf: readFileSync(`${output}.elf`),
      warnings: run.stderr.split('\n').filter((line) => line.includes('warning:') && inSketch(line)),
    };
  } finally {
    rmSync(buildFolder, { recursive: true, force: true });
  }
}
