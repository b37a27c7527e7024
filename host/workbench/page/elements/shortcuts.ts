/** A diagram's `key` attribute presses a button from anywhere on the page. */
import type { Hold } from './hold.ts';

const TYPED_IN =
  'textarea, select, input:not([type="range"], [type="checkbox"], [type="radio"], [type="file"])';
/** What the page's own controls need, which no diagram can take from them. */
const KEPT_KEYS: [keys: RegExp, whileOn: string][] = [
  [/^Tab$/, '*'],
  [/^( |Enter)$/, 'a, input, summary, button:not([data-operable])'],
  [/^(Arrow|Page|Home|End)/, 'input, [role="slider"], [role="tab"]'],
];

/** The buttons are found in the page at each key, so those of a circuit that has been replaced are forgotten. */
const shortcuts = new WeakMap<Element, { key: string; hold: Hold }>();

export function addShortcut(button: HTMLButtonElement, key: string, hold: Hold): void {
  button.setAttribute('aria-keyshortcuts', key === ' ' ? 'Space' : key);
  shortcuts.set(button, { key: key.toLowerCase(), hold });
  window.addEventListener('keydown', pressByKey, { capture: true });
}

function pressByKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
  if (target.matches(TYPED_IN)) return;
  if (KEPT_KEYS.some(([keys, whileOn]) => keys.test(key) && target.matches(whileOn))) return;
  for (const button of document.querySelectorAll('[aria-keyshortcuts]')) {
    const shortcut = shortcuts.get(button);
    if (shortcut?.key === key.toLowerCase()) shortcut.hold.byKey(event);
  }
}
