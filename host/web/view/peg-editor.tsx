import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { toBoardText } from '../../game/typing.ts';
import { pegName } from '../colours.ts';
import { ColourMenu } from './colour-menu.tsx';
import { Peg } from './pegs.tsx';

const LONG_PRESS_MS = 450;

interface Props {
  /** The start of each button's name, such as `Peg`. */
  label: string;
  symbols: string;
  draft: string[];
  onChange(draft: string[]): void;
  /** The last peg has been typed. */
  onTyped(): void;
  /** What Enter does on a peg. Without it, Enter changes the peg as Space does. */
  onEnter: (() => void) | undefined;
}

/** The row that the player can change, by mouse, touch or keyboard. */
export function PegEditor({ label, symbols, draft, onChange, onTyped, onEnter }: Props): JSX.Element {
  const row = useRef<HTMLFieldSetElement>(null);
  const press = useRef({ timer: 0, wasLong: false }).current;
  const [menuAt, setMenuAt] = useState<number | undefined>(undefined);

  const buttons = (): HTMLElement[] => Array.from(row.current?.querySelectorAll<HTMLElement>('.slot') ?? []);
  const focus = (place: number): void => buttons()[place]?.focus();
  const set = (place: number, symbol: string): void => onChange(draft.with(place, symbol));
  const cycle = (place: number, step: 1 | -1): void => {
    const from = draft[place] === '' ? Math.min(0, -step) : symbols.indexOf(draft[place]);
    set(place, symbols.at((from + step) % symbols.length) ?? '');
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((target as Element).closest('input, select, dialog, [role=menu]')) return;
    const focused = buttons().indexOf(target as HTMLElement);
    const typed = key.length === 1 ? toBoardText(key).toUpperCase() : '';
    if (typed.length === 1 && symbols.includes(typed)) {
      const place = focused >= 0 ? focused : Math.max(0, draft.indexOf(''));
      set(place, typed);
      focus(Math.min(place + 1, draft.length - 1));
      if (place === draft.length - 1) onTyped();
    } else if (key === 'Enter' && focused >= 0 && onEnter) {
      onEnter();
    } else if (key === 'Backspace' || key === 'Delete') {
      const last = focused < 0 ? draft.findLastIndex(Boolean) : draft[focused] ? focused : focused - 1;
      set(Math.max(0, last), '');
      focus(Math.max(0, last));
    } else if (focused >= 0 && (key === 'ArrowLeft' || key === 'ArrowRight')) {
      focus(focused + (key === 'ArrowRight' ? 1 : -1));
    } else if (focused >= 0 && (key === 'ArrowUp' || key === 'ArrowDown')) {
      cycle(focused, key === 'ArrowUp' ? 1 : -1);
    } else {
      return;
    }
    event.preventDefault();
  };

  // On the whole page, so that a player can start typing without first finding the row.
  useLayoutEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });

  const openMenu = (place: number): void => {
    clearTimeout(press.timer);
    setMenuAt(place);
  };
  const startPress = (place: number): void => {
    press.wasLong = false;
    press.timer = window.setTimeout(() => {
      press.wasLong = true;
      openMenu(place);
    }, LONG_PRESS_MS);
  };
  const endPress = (): void => clearTimeout(press.timer);

  return (
    <fieldset class="pegs" ref={row} aria-label={`${label}s`}>
      {draft.map((symbol, place) => (
        <button
          key={place}
          type="button"
          class={place === menuAt ? 'slot chosen' : 'slot'}
          aria-label={`${label} ${place + 1}, ${pegName(symbol)}`}
          // Lifting a finger after a long press is a click too; a key's click has no count.
          onClick={(event) => (press.wasLong && event.detail > 0) || cycle(place, 1)}
          onContextMenu={(event) => {
            event.preventDefault();
            openMenu(place);
          }}
          // That click must not take the focus out of the menu either.
          onMouseDown={(event) => press.wasLong && event.preventDefault()}
          onPointerDown={() => startPress(place)}
          onPointerUp={endPress}
          onPointerLeave={endPress}
          onPointerCancel={endPress}
        >
          <Peg symbol={symbol} />
        </button>
      ))}
      {menuAt !== undefined && (
        <ColourMenu
          key={menuAt}
          symbols={symbols}
          current={draft[menuAt]}
          onClose={(symbol) => {
            if (symbol) set(menuAt, symbol);
            setMenuAt(undefined);
            focus(menuAt);
          }}
        />
      )}
    </fieldset>
  );
}
