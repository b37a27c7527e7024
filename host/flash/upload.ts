import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, UserError } from '../errors.ts';
import { type Firmware, FLASH_PAGE_BYTES, REOPEN_AFTER_MS } from '../link/board.ts';
import type { Link } from '../link/link.ts';
import { count, hex } from '../text.ts';
import { Stk500 } from './stk500.ts';

/** An Uno or a new Nano, then an old Nano or a Pro Mini. */
const BAUD_RATES = [115_200, 57_600];
const ATMEGA328P_SIGNATURE = '1E 95 0F';

/** What lies below a 512-byte boot section, and below a 2 KB one. */
const UNO_ROOM_BYTES = 32_256;
const NANO_ROOM_BYTES = 30_720;
/** The bootloaders before Optiboot call themselves version 1 or 2. */
const FIRST_OPTIBOOT_VERSION = 3;

export interface Upload {
  firmware: Firmware;
  open(baud: number): Promise<Link>;
  /** A Nano reserves 2 KB even for Optiboot, and its bootloader cannot say so. Only its USB id can. */
  mayBeNano: boolean;
  onProgress(fraction: number): void;
}

/** Writes the firmware through the board's bootloader, and reads it all back. Returns the line rate used. */
export async function upload(job: Upload): Promise<number> {
  checkRoom(job.firmware, UNO_ROOM_BYTES);
  let portName = '';
  for (const baud of BAUD_RATES) {
    if (portName) await sleep(REOPEN_AFTER_MS);
    const link = await job.open(baud);
    portName = link.name;
    try {
      const bootloader = new Stk500(link);
      if (!(await bootloader.greet())) continue;
      await checkBoard(bootloader, job, baud);
      await writeAndVerify(bootloader, job);
      return baud;
    } finally {
      await link.close();
    }
  }
  throw new UserError(
    `No bootloader answered on ${portName} at ${BAUD_RATES.join(' or ')} baud. Check that it is an Uno or a Nano, ` +
      'with nothing wired to pins 0 and 1. If it has no auto-reset, press its reset button as you start flash.',
  );
}

function checkRoom({ name, flash }: Firmware, roomBytes: number): void {
  if (flash.length <= roomBytes) return;
  throw new InputError(
    `${name} is too large: it takes ${count(flash.length, 'byte')}, and the bootloader leaves ` +
      `${count(roomBytes, 'byte')}. Nothing was written.`,
  );
}

async function checkBoard(bootloader: Stk500, job: Upload, baud: number): Promise<void> {
  const signature = (await bootloader.readSignature())
    .map((byte) => hex(byte, 2).slice(2).toUpperCase())
    .join(' ');
  if (signature !== ATMEGA328P_SIGNATURE) {
    throw new UserError(
      `The chip's signature is ${signature}, not an ATmega328P's ${ATMEGA328P_SIGNATURE}. Nothing was written.`,
    );
  }
  const isOptiboot = (await bootloader.readMajorVersion()) >= FIRST_OPTIBOOT_VERSION;
  const isUno = isOptiboot && baud === BAUD_RATES[0] && !job.mayBeNano;
  checkRoom(job.firmware, isUno ? UNO_ROOM_BYTES : NANO_ROOM_BYTES);
}

async function writeAndVerify(bootloader: Stk500, { firmware, onProgress }: Upload): Promise<void> {
  const image = new Uint8Array(Math.ceil(firmware.flash.length / FLASH_PAGE_BYTES) * FLASH_PAGE_BYTES).fill(
    0xff,
  );
  image.set(firmware.flash);
  await bootloader.enterProgrammingMode();
  for (let address = 0; address < image.length; address += FLASH_PAGE_BYTES) {
    await bootloader.writePage(address, image.subarray(address, address + FLASH_PAGE_BYTES));
    onProgress((address + FLASH_PAGE_BYTES) / image.length / 2);
  }
  // Only after every write: a later page that lands on an earlier one must show up too.
  for (let address = 0; address < image.length; address += FLASH_PAGE_BYTES) {
    const page = await bootloader.readPage(address, FLASH_PAGE_BYTES);
    const wrong = page.findIndex((byte, i) => byte !== image[address + i]);
    if (wrong >= 0) {
      throw new UserError(
        `Verification failed at address ${hex(address + wrong)}: wrote ${hex(image[address + wrong], 2)}, ` +
          `read ${hex(page[wrong], 2)}. Flash again; if it fails at the same address, the chip is worn out.`,
      );
    }
    onProgress(0.5 + (address + FLASH_PAGE_BYTES) / image.length / 2);
  }
  await bootloader.leaveProgrammingMode();
}
