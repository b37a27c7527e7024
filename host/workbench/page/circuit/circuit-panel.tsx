import type { JSX } from 'preact';
import type { Bench } from '../bench.ts';

export function CircuitPanel(_: { bench: Bench }): JSX.Element | null {
  return null;
}
