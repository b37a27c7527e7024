import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { EmulatedLink } from '../../host/link/emulated.ts';
import { RealTimeLink } from '../../host/link/real-time.ts';
import { openSerial } from '../../host/link/serial.ts';
import { openWebSerial } from '../../host/link/web-serial.ts';
import { WiredLink } from '../../host/link/wired.ts';
import { browserPort } from '../support/browser-port.ts';
import { eventually } from '../support/cli.ts';
import { usbBridge } from '../support/usb-bridge.ts';
import { linkContract } from './contract.ts';

linkContract('the emulated link', (firmware) => ({ link: new EmulatedLink({ firmware }) }), {
  canUnplug: false,
});
linkContract('the real-time link', (firmware) => ({ link: new RealTimeLink({ firmware }) }), {
  canUnplug: false,
});
linkContract('the serial link, on an injected binding', async ({ flash }, baud) => {
  const { binding, unplug } = usbBridge({ flash });
  return { link: await openSerial('/dev/ttyACM0', baud, binding), unplug };
});
linkContract("the Web Serial link, on a stand-in for the browser's port", async ({ flash }, baud) => {
  const { binding, unplug } = usbBridge({ flash });
  return { link: await openWebSerial(browserPort(binding), baud), unplug };
});

test('a device that vanishes with no event is found by the drain, and closed', async () => {
  const port = {
    isOpen: true,
    read: () => new Promise(() => {}),
    get: async () => ({}),
    drain: () => Promise.reject(new Error('Input/output error, cannot drain')),
    close: async () => {
      port.isOpen = false;
    },
  };
  const link = await openSerial('/dev/ttyUSB0', 9600, { open: async () => port });
  expect((await link.closed).reason).toBe('lost');
  expect(port.isOpen).toBe(false);
});

test('input waits for the sketch, and neither junk nor half an old line ends the wait', async () => {
  const chunks = ['ld line\r\n', '\xf0', 'ready'];
  const events = [];
  const link = new WiredLink('uno', 9600, {
    isVirtual: false,
    async read() {
      if (chunks.length < 3) await sleep(chunks.length > 0 ? 300 : 60_000, undefined, { ref: false });
      events.push(chunks[0]);
      return Buffer.from(chunks.shift(), 'latin1');
    },
    write: async () => void events.push('write'),
  });
  link.waitForSketch();
  link.write(Uint8Array.of(1));
  await eventually(() => expect(events).toEqual(['ld line\r\n', '\xf0', 'ready', 'write']));
});
