import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { masterbrain, scratchFile } from '../support/cli.ts';
import { hexPath } from '../support/fixtures.ts';

test('through pipes every byte passes unchanged, and it ends when the board is quiet', async () => {
  const bytes = Buffer.from(Array.from({ length: 3000 }, (_, i) => i % 256));
  expect(await masterbrain(['monitor', hexPath('echo')], bytes)).toEqual({
    code: 0,
    stdout: `ready\r\n${bytes.toString('latin1')}`,
    stderr: '',
  });
});

test('--eol none drives a sketch that reads four bare characters', async () => {
  const { stdout } = await masterbrain(['monitor', hexPath('lock'), '--eol', 'none'], '1234\r\n0012\n');
  expect(stdout).toBe('Code? shut\r\nCode? open\r\nCode? ');
});

test('--timestamp, --log, and a --baud that the sketch does not use', async () => {
  const log = scratchFile('serial.log', 'earlier\n');
  const result = await masterbrain([
    'monitor',
    hexPath('watchdog'),
    '--timestamp',
    '--log',
    log,
    '--baud',
    '9600',
  ]);
  expect(result.code).toBe(0);
  expect(result.stdout).toMatch(/^(\[\d\d:\d\d:\d\d\.\d{3}\] (boot|done) \d\r\n){4}$/);
  expect(readFileSync(log, 'latin1')).toBe(`earlier\n${result.stdout}`);
  expect(result.stderr).toContain('At 9600, a real board would show junk');
});

test('it ends, and says why, when the sketch never reads its input', async () => {
  const seiAndSpin = scratchFile('deaf.hex', ':040000007894FFCF22\n:00000001FF\n');
  const result = await masterbrain(['monitor', seiAndSpin], new Uint8Array(3000));
  expect(result).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('never turned its serial port on'),
  });
});
