import { wiringOf } from '../../emulator/circuits.ts';

/** The wiring of a bare Uno with one wire between two of its headers. */
export const jumper = (...headers: string[]) =>
  wiringOf({ boardId: 'uno', parts: [], wires: [headers.map((header) => ['uno', header])] });
