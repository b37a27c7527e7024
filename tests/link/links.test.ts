import { expect, test } from 'vitest';
import { EmulatedLink } from '../../host/link/emulated.ts';
import { RealTimeLink } from '../../host/link/real-time.ts';
import { openSerial } from '../../host/link/serial.ts';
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

test('a device that vanishes with no event is found by the drain, and closed', async () => {
  const port = {
    isOpen: true,
    read: () => new Promise(() => {}),
    drain: () => Promise.reject(new Error('Input/output error, cannot drain')),
    close: async () => {
      port.isOpen = false;
    },
  };
  const link = await openSerial('/dev/ttyUSB0', 9600, { open: async () => port });
  expect((await link.closed).reason).toBe('lost');
  expect(port.isOpen).toBe(false);
});
