import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { ExitCode, errorCode, reportError } from '../errors.ts';
import { fileProblem } from '../files/read.ts';
import { packagePath } from '../paths.js';
import { seedOption } from './options.ts';

/** Each command is imported only when it runs, which keeps start-up short. */
function defineCommands(): Command {
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
  const program = new Command('masterbrain')
    .description('Mastermind as Arduino firmware, on an emulated Uno or a real one.')
    .version(version)
    .showHelpAfterError('Try masterbrain --help.')
    .exitOverride();

  program
    .command('play', { isDefault: true })
    .description('play the game (the default)')
    .addOption(seedOption('a fresh one'))
    .option('--firmware <file>', 'emulate this build of the game')
    .action(async (options) => (await import('./play.ts')).play(options));

  return program;
}

function endOnOutputError(error: Error): void {
  // A reader such as `head` has seen all that it wanted.
  if (errorCode(error) === 'EPIPE') process.exit();
  console.error(`Cannot write the output: ${fileProblem(error)}.`);
  process.exit(ExitCode.failure);
}

export async function main(argv: string[]): Promise<void> {
  process.stdout.on('error', endOnOutputError);
  try {
    await defineCommands().parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) process.exitCode = reportError(error);
    else if (error.exitCode !== 0) process.exitCode = ExitCode.badInput;
  }
}
