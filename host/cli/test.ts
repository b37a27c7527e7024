import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { ExitCode, InputError, lineError } from '../errors.ts';
import { readEeprom } from '../files/eeprom.ts';
import { loadFirmware, projectFolder } from '../files/firmware.ts';
import { LogFile } from '../files/log-file.ts';
import { MIB, readLimited } from '../files/read.ts';
import { DEFAULT_BAUD, type Firmware, REOPEN_AFTER_MS } from '../link/board.ts';
import { EmulatedLink } from '../link/emulated.ts';
import type { Link } from '../link/link.ts';
import { SerialEcho } from '../terminal/serial-echo.ts';
import { Harness } from '../testing/harness.ts';
import { type CaseReport, junitReport } from '../testing/junit.ts';
import { Run, type Verdict } from '../testing/run.ts';
import type { Scenario } from '../testing/scenario.ts';
import { printable } from '../text.ts';
import type { EmulatorFlags } from './options.ts';
import { openSketchPort } from './port.ts';

const INPUT_LIMIT_BYTES = 16 * MIB;

interface TestOptions extends EmulatorFlags {
  scenario?: string[];
  expectText?: string[];
  failText?: string[];
  input?: string;
  timeout: number;
  timeoutExitCode: number;
  serialLogFile?: string;
  junit?: string;
  quiet?: boolean;
  eeprom?: string;
  port?: string;
  baud?: number;
}

export async function test(firmwarePath: string | undefined, options: TestOptions): Promise<void> {
  // Every file is read before anything runs, so that a bad one costs no time.
  const firmware = loadFirmware(firmwarePath);
  const scenarios = await loadScenarios(options, projectFolder(firmwarePath));
  const input = options.input === undefined ? undefined : readLimited(options.input, INPUT_LIMIT_BYTES);
  const freshBoard = boardMaker(firmware, options);
  refuseToOverwrite(
    [firmware.name, options.input, options.eeprom, ...scenarios.map((each) => each?.path)],
    options,
  );
  const junit = openReport(options.junit);
  const echo = new SerialEcho(openReport(options.serialLogFile));
  if (options.port !== undefined && firmwarePath !== undefined && !options.quiet) {
    console.error(
      `Testing what is on the board. To upload ${printable(firmwarePath)} first, use masterbrain flash.`,
    );
  }

  const reports: CaseReport[] = [];
  const exitCodes: number[] = [];
  try {
    for (const scenario of scenarios) {
      const board = await freshBoard();
      const startMs = performance.now();
      const verdict = await new Run(board, {
        scenario,
        input,
        expectTexts: options.expectText ?? [],
        failTexts: options.failText ?? [],
        timeoutMs: options.timeout || Number.POSITIVE_INFINITY,
      })
        .judge((bytes) => echo.write(bytes))
        .finally(() => board.close());
      echo.finishRun();

      const name = scenario?.name ?? options.port ?? firmware.name;
      const exitCode = exitCodeFor(verdict, options.timeoutExitCode);
      const failure = exitCode === ExitCode.success ? undefined : verdict.message;
      if (failure)
        console.error(`FAIL ${printable(name)}\n${failure.replace(/.+/g, (line) => `  ${printable(line)}`)}`);
      else if (!options.quiet)
        console.error(`PASS ${printable(name)} (${board.timeMs.toFixed(1)} ms of board time)`);
      reports.push({
        name,
        failure,
        seconds: (performance.now() - startMs) / 1000,
        output: board.output.recent(),
      });
      exitCodes.push(exitCode);
    }
  } finally {
    echo.close();
    junit?.write(junitReport(firmware.name, reports));
    junit?.close();
  }
  process.exitCode = exitCodes.includes(ExitCode.failure) ? ExitCode.failure : Math.max(...exitCodes);
}

/** `--timeout-exit-code 0` suits a run that only watches for a fail text. It never passes an unmet expectation. */
function exitCodeFor({ outcome }: Verdict, timeoutExitCode: number): number {
  if (outcome === 'passed') return ExitCode.success;
  if (outcome === 'ran-out') return timeoutExitCode;
  return (outcome === 'timed-out' && timeoutExitCode) || ExitCode.failure;
}

/** With no scenario there is still one run. */
async function loadScenarios(
  options: TestOptions,
  folder: string | undefined,
): Promise<(Scenario | undefined)[]> {
  if (!options.scenario) return [undefined];
  const { loadScenario } = await import('../testing/scenario.ts');
  return options.scenario.map((path) => {
    // Wokwi looks for a scenario in the project's folder.
    const inProject = folder !== undefined && !existsSync(path) && existsSync(resolve(folder, path));
    const scenario = loadScenario(inProject ? resolve(folder, path) : path, folder);
    const pinStep = scenario.steps.find(({ action }) => 'pin' in action);
    if (pinStep && options.port !== undefined) {
      throw lineError(
        scenario.path,
        pinStep.line,
        `${pinStep.title} needs the emulator: a port cannot reach the pins.`,
      );
    }
    return scenario;
  });
}

function boardMaker(firmware: Firmware, options: TestOptions): () => Promise<Harness> {
  const { port, seed, engine } = options;
  if (port === undefined) {
    const eeprom = options.eeprom === undefined ? undefined : readEeprom(options.eeprom);
    return async () => new Harness(new EmulatedLink({ firmware, eeprom, seed, engine }));
  }
  const connect = async (): Promise<Link> => {
    await new Promise((done) => setTimeout(done, REOPEN_AFTER_MS));
    return openSketchPort(port, options.baud ?? DEFAULT_BAUD);
  };
  return async () => new Harness(await connect(), connect);
}

function refuseToOverwrite(inputs: (string | undefined)[], { junit, serialLogFile }: TestOptions): void {
  const read = inputs.flatMap((path) => (path === undefined ? [] : resolve(path)));
  const clash = [junit, serialLogFile].find((path) => path !== undefined && read.includes(resolve(path)));
  if (clash) throw new InputError(`${clash} is one of the test's inputs, and would be overwritten.`);
}

function openReport(path: string | undefined): LogFile | undefined {
  return path === undefined ? undefined : new LogFile(path, 'replace');
}
