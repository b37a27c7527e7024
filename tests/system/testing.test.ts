import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { compileSketch } from '../../firmware/tools/toolchain.ts';
import { masterbrain, run, scratchFile, scratchFolder } from '../support/cli.ts';
import { hexPath, ROOT, sketchFolder } from '../support/fixtures.ts';
import { CLEAN_ENV, install, pack, sh } from '../support/install.ts';
import { serve } from '../support/served.ts';

test.each([
  'arithmetic',
  'halfcarry',
  'frames',
  'watchdog',
  'scoring',
  'floats',
  'strings',
  'delays',
  'printing',
  'indirect',
])('%s prints what it does on simavr', async (name) => {
  const [ours, theirs] = await Promise.all([
    masterbrain(['test', hexPath(name)]),
    run('simavr', ['-m', 'atmega328p', '-f', '16000000', hexPath(name)]),
  ]);
  // simavr prints each line in green, with a dot for each of CR and LF.
  const lines = theirs.stderr
    .split('\x1b[32m')
    .slice(1)
    .map((line) => line.split('..\n')[0]);
  expect(lines.at(-1)).toMatch(/^done/);
  expect(ours).toMatchObject({ code: 0, stdout: `${lines.join('\r\n')}\r\n` });
});

test("with an ELF, a crash names the function, and the stack stops at the sketch's variables", async () => {
  const { elf, hex } = compileSketch(sketchFolder('recursion'));
  const folder = dirname(
    scratchFile('wokwi.toml', "[wokwi]\nversion = 1\nfirmware = 'a.hex'\nelf = 'a.elf'\n"),
  );
  writeFileSync(join(folder, 'a.hex'), hex);
  writeFileSync(join(folder, 'a.elf'), elf);
  const end = /00800(\w+) . _end$/m.exec(sh(folder, 'avr-nm', 'a.elf'))[1];
  for (const path of [folder, join(folder, 'a.elf')]) {
    const { code, stderr } = await masterbrain(['test', path]);
    expect(code).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`at 0x\\w{4} in descend: stack overflow.*variables, which end at 0x0${end}`),
    );
  }
});

test.each(['atmega2560', 'atmega32u4', 'atmega168', 'attiny85'])(
  'firmware for an %s is refused',
  async (chip) => {
    const folder = dirname(scratchFile('a.c', 'int main(void) { return 0; }'));
    sh(folder, 'avr-gcc', `-mmcu=${chip}`, '-o', 'a.elf', 'a.c');
    sh(folder, 'avr-objcopy', '-O', 'ihex', 'a.elf', 'a.hex');
    for (const [file, where] of [
      ['a.elf', ''],
      ['a.hex', ':\\d+'],
    ]) {
      const message = new RegExp(`${file}${where}: this is built for another chip: .*${chip}`, 'i');
      expect(await masterbrain(['test', join(folder, file)])).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(message),
      });
    }
  },
);

test('JUnit stays valid XML whatever the firmware prints', async () => {
  const everyByte = Buffer.concat([
    Buffer.from(Array.from({ length: 256 }, (_, i) => i)),
    Buffer.from(']]></a>&'),
  ]);
  const scenario = (name, text) => scratchFile('s.yaml', `name: "${name}"\nsteps:\n- wait-serial: "${text}"`);
  for (const bytes of [everyByte, Buffer.from('\uffff\ufffe\0]]></a>&')]) {
    const report = join(scratchFolder(), 'junit.xml');
    await masterbrain([
      ...[
        'test',
        hexPath('echo'),
        '--input',
        scratchFile('input', bytes),
        '--timeout',
        '100',
        '--junit',
        report,
      ],
      ...['--scenario', scenario('<a & \\"b\\">', '&'), '--scenario', scenario('\\0', '\\ud800<')],
    ]);
    const script = `
import sys, xml.etree.ElementTree as tree
for case in tree.parse(sys.argv[1]).iter('testcase'): print(case.get('name'), len(case.findall('failure')))`;
    expect((await run('/usr/bin/python3', ['-c', script, report])).stdout).toBe('<a & "b"> 0\n\\x00 1\n');
  }
});

test('--port runs the same scenario through a serial port, and refuses pin steps', async () => {
  const { path } = await serve([hexPath('lock')]);
  const steps = 'steps:\n- write-serial: 0012\n- wait-serial: open\n- reset\n- wait-regex: ^Code\n';
  const onPort = (text) => masterbrain(['test', '--port', path, '--scenario', scratchFile('s.yaml', text)]);
  expect((await onPort(steps)).code).toBe(0);
  expect(await onPort(`${steps}- set-pin: { name: 2, value: 1 }`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('s.yaml:6: set-pin needs the emulator'),
  });
});

test("the testing page's example passes in a project of its own, by its own workflow", async () => {
  const project = scratchFolder();
  cpSync(join(ROOT, 'docs/example'), project, { recursive: true });
  install(pack(scratchFolder()), project);
  const { jobs } = parse(readFileSync(join(project, '.github/workflows/firmware.yml'), 'utf8'));
  const commands = jobs.test.steps.flatMap((step) =>
    step.run && !step.run.includes('apt-get') ? step.run : [],
  );
  const result = await run('bash', ['-ec', commands.join('\n')], '', { cwd: project, env: CLEAN_ENV });
  expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining('PASS rings') });
  expect(result.stdout).toMatch(/pass 1/);

  const typed = `import { boot } from 'masterbrain/testing';
    import { expect, test } from 'vitest';
    test('boots', async () => {
      const text: string = await (await boot('build/doorbell.ino.elf')).waitFor('ready');
      expect(text).toBe('ready');
    });`;
  writeFileSync(join(project, 'typed.test.ts'), typed);
  sh(project, 'ln', '-s', join(ROOT, 'node_modules/vitest'), 'node_modules/vitest');
  const bin = (name) => join(ROOT, 'node_modules/.bin', name);
  expect(sh(project, bin('vitest'), 'run', 'typed')).toContain('1 passed');
  writeFileSync(
    join(project, 'wrong.ts'),
    "import { boot } from 'masterbrain/testing';\n(await boot('x')).readPin('B9');",
  );
  const checked = await run(bin('tsc'), ['--noEmit', '--strict', '--module', 'nodenext', 'wrong.ts'], '', {
    cwd: project,
  });
  expect(checked.stdout).toMatch(/^wrong.ts\(2,\d+\): error .*B9.*\n$/);
});

test('the testing page shows the example as it is', () => {
  const page = readFileSync(join(ROOT, 'docs/testing.md'), 'utf8');
  for (const file of [
    'doorbell/doorbell.ino',
    'rings.yaml',
    'doorbell.test.js',
    '.github/workflows/firmware.yml',
  ]) {
    expect(page).toContain(readFileSync(join(ROOT, 'docs/example', file), 'utf8'));
  }
});
