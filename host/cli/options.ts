import { InvalidArgumentError, Option } from 'commander';

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\s*\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export function seedOption(byDefault: string): Option {
  const description = `fix the emulator's noise, so that a run can be replayed (default: ${byDefault})`;
  return new Option('--seed <n>', description).argParser(wholeNumber(0, 2 ** 32 - 1));
}
