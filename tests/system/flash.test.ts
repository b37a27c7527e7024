import MemoryMap from 'nrf-intel-hex';
import { expect, test } from 'vitest';
import { loadFirmware } from '../../host/files/firmware.ts';
import { upload } from '../../host/flash/upload.ts';
import { openSerial } from '../../host/link/serial.ts';
import { SHIPPED_HEX } from '../../host/paths.js';
import { avrdudeArgs, buildOptiboot, OLD_NANO_BOOTLOADER } from '../support/bootloader.ts';
import { masterbrain, run, scratchFile, scratchFolder } from '../support/cli.ts';
import { hexPath, sketch } from '../support/fixtures.ts';
import { newPortPath, serve, serveHere } from '../support/served.ts';
import { usbBridge } from '../support/usb-bridge.ts';

const optiboot = (baud?: number) => loadFirmware(buildOptiboot(scratchFolder(), baud));

/** A board with `lock` on it, behind a bridge that has DTR and a line rate. */
function boardWith(bootloader) {
  const flash = bootloader.flash.slice();
  flash.set(sketch('lock').flash);
  const bridge = usbBridge({ flash, bootAddress: bootloader.startAddress });
  const open = (baud) => openSerial('/dev/ttyUSB0', baud, bridge.binding);
  return {
    ...bridge,
    upload: (firmware, mayBeNano = false) => upload({ firmware, open, mayBeNano, onProgress() {} }),
  };
}

test('avrdude uploads a sketch, flash uploads the game, avrdude verifies it, and play wins', async () => {
  const { path } = await serve([hexPath('lock'), '--bootloader', buildOptiboot(scratchFolder())]);
  expect((await run('avrdude', avrdudeArgs(path, `flash:w:${hexPath('echo')}:i`))).code).toBe(0);
  expect((await masterbrain(['monitor', '--port', path, '--baud', '115200'], 'hello')).stdout).toBe(
    'ready\r\nhello',
  );
  expect((await run('avrdude', avrdudeArgs(path, `flash:v:${SHIPPED_HEX}:i`))).code).not.toBe(0);

  expect(await masterbrain(['flash', '--port', path])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/100%\nWrote and verified .* at 115200 baud/),
  });
  expect((await run('avrdude', avrdudeArgs(path, `flash:v:${SHIPPED_HEX}:i`))).code).toBe(0);
  expect(await masterbrain(['play', '--port', path], 'new classic 0123\n0011\n0123\n')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Won in 2: the code was 0123'),
  });
});

test('DTR is released and then asserted, before anything is sent', async () => {
  const board = boardWith(optiboot());
  await board.upload(sketch('echo'));
  expect(board.calls).toEqual([
    'open 115200',
    'dtr false, rts false',
    'dtr true, rts true',
    'write',
    'close',
  ]);
});

test.each([
  ['Optiboot', () => optiboot(57_600)],
  ["the old Nano's", () => loadFirmware(OLD_NANO_BOOTLOADER)],
])('a bootloader at 57600 baud: %s', async (_, load) => {
  const bootloader = load();
  const board = boardWith(bootloader);
  const { flash } = sketch('echo');
  expect(await board.upload(sketch('echo'))).toBe(57_600);
  expect(board.calls.filter((call) => call.startsWith('open'))).toEqual(['open 115200', 'open 57600']);
  expect(board.uno.flash.subarray(0, flash.length)).toEqual(flash);
  const { startAddress } = bootloader;
  expect(board.uno.flash.subarray(startAddress, bootloader.flash.length)).toEqual(
    bootloader.flash.subarray(startAddress),
  );
});

test.each([
  ['an old Nano', () => loadFirmware(OLD_NANO_BOOTLOADER), false],
  ['a Nano with Optiboot', optiboot, true],
])('an image that fits only an Uno is refused by %s, untouched', async (_, load, mayBeNano) => {
  const board = boardWith(load());
  const before = board.uno.flash.slice();
  const image = { name: 'big.hex', flash: new Uint8Array(30_722), startAddress: 0 };
  await expect(board.upload(image, mayBeNano)).rejects.toThrow('the bootloader leaves 30,720 bytes');
  expect(board.uno.flash).toEqual(before);
});

test('an image that reaches the bootloader is refused before the port is opened', async () => {
  const image = scratchFile('big.hex', new MemoryMap([[0, new Uint8Array(32_258)]]).asHexString());
  const result = await masterbrain(['flash', image, '--port', newPortPath()]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('too large') });
});

test('a wrong signature stops it before any write', async () => {
  const bootloader = optiboot();
  // Optiboot loads the middle byte of its signature with `ldi r24, 0x95`. An ATmega168's is 0x94.
  bootloader.flash[Buffer.from(bootloader.flash).lastIndexOf(Buffer.of(0x85, 0xe9))] = 0x84;
  const { uno, path } = serveHere({ firmware: sketch('lock'), bootloader });
  const before = uno.flash.slice();
  const result = await masterbrain(['flash', '--port', path]);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('signature is 1E 94 0F') });
  expect(uno.flash).toEqual(before);
});

test('a stuck flash byte exits 1 and names its address', async () => {
  const { uno, path } = serveHere({ firmware: sketch('lock'), bootloader: optiboot() });
  uno.onFlashChange = () => {
    uno.flash[0x2a7] = ~sketch('echo').flash[0x2a7];
  };
  const result = await masterbrain(['flash', hexPath('echo'), '--port', path]);
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Verification failed at address 0x02a7'),
  });
});

test('a board with no bootloader', async () => {
  const result = await masterbrain(['flash', '--port', (await serve()).path]);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('No bootloader answered') });
});
