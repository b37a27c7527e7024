import { CYCLES_PER_MS, ERASED_WORD, FLASH_PAGE_BYTES, FLASH_WORDS, SPMCSR } from './atmega328p.ts';
import type { Core } from './core.ts';

const PAGE_WORDS = FLASH_PAGE_BYTES / 2;
/** The start of the largest boot section. SPM does nothing below it. */
const FIRST_BOOT_WORD = 0x3800;
const ARMED_CYCLES = 4;
const PAGE_OPERATION_CYCLES = 4 * CYCLES_PER_MS;

const SPMEN = 0x01;
const PGERS = 0x02;
const PGWRT = 0x04;
const RWWSRE = 0x10;
const RWWSB = 0x40;
const COMMAND = 0x3f;

/** SPM, by which a bootloader writes the flash: fill the page buffer, erase a page, write it. */
export function attachSelfProgramming(cpu: Core, onFlashChange: (address: number) => void): void {
  const buffer = new Uint16Array(PAGE_WORDS).fill(ERASED_WORD);
  let busy = false;
  const finish = (): void => {
    busy = false;
    cpu.data[SPMCSR] &= ~COMMAND;
  };

  cpu.writeHooks[SPMCSR] = (value, old) => {
    if (busy) return true;
    cpu.data[SPMCSR] = (old & RWWSB) | (value & ~RWWSB);
    cpu.clearClockEvent(finish);
    // The window opens when the write has ended, a cycle or two from now.
    cpu.addClockEvent(finish, ARMED_CYCLES + 1);
    return true;
  };

  cpu.onStoreProgramMemory = () => {
    if (busy || cpu.pc < FIRST_BOOT_WORD) return;
    const command = cpu.data[SPMCSR] & COMMAND;
    const word = (cpu.dataView.getUint16(30, true) >> 1) % FLASH_WORDS;
    const first = word - (word % PAGE_WORDS);
    const page = cpu.progMem.subarray(first, first + PAGE_WORDS);
    cpu.clearClockEvent(finish);

    if (command === SPMEN) buffer[word % PAGE_WORDS] &= cpu.dataView.getUint16(0, true);
    if (command === (PGERS | SPMEN)) page.fill(ERASED_WORD);
    // Programming only ever clears bits, so a page that was not erased keeps its zeros.
    if (command === (PGWRT | SPMEN)) page.set(page.map((old, i) => old & buffer[i]));
    if (command === (RWWSRE | SPMEN)) cpu.data[SPMCSR] &= ~RWWSB;
    if (command & (PGWRT | RWWSRE)) buffer.fill(ERASED_WORD);

    if (!(command & (PGERS | PGWRT))) return finish();
    busy = true;
    cpu.data[SPMCSR] |= RWWSB;
    cpu.addClockEvent(finish, PAGE_OPERATION_CYCLES);
    onFlashChange(2 * first);
  };
}
