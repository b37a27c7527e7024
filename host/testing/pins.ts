import { FIRST_ANALOG_PIN, PIN_COUNT } from '../link/board.ts';

export const PIN_NAMES = "the Uno's pins are 0 to 13 and A0 to A5";

/** Takes `13`, `D13` or `A0`, in any case. */
export function pinNumber(name: string | number): number | undefined {
  const [, prefix, digits] = /^([ad]?)(\d+)$/.exec(String(name).trim().toLowerCase()) ?? [];
  const pin = Number(digits) + (prefix === 'a' ? FIRST_ANALOG_PIN : 0);
  return pin < PIN_COUNT ? pin : undefined;
}
