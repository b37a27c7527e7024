import type { Drawing, Subject } from '../circuit/drawing.ts';

/** Undefined for a part that `@wokwi/elements` lacks. */
export function elementDrawing(_subject: Subject): Drawing | undefined {
  return undefined;
}
