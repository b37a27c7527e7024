import type { JSX } from 'preact';
import { printable } from '../../../text.ts';

/** A message of many lines, as the terminal would show it. */
export function Preformatted({ text }: { text: string }): JSX.Element {
  return <pre class="preformatted">{text.split(/\r?\n/).map(printable).join('\n')}</pre>;
}
