import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { capitalise } from '../../game/phrases.ts';
import { pegName } from '../colours.ts';
import { Peg } from './pegs.tsx';

interface Props {
  symbols: string;
  current: string;
  /** With no symbol when the menu was dismissed. */
  onClose(symbol?: string): void;
}

const STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export function ColourMenu({ symbols, current, onClose }: Props): JSX.Element {
  const menu = useRef<HTMLDivElement>(null);
  const items = (): HTMLElement[] => Array.from(menu.current?.querySelectorAll('button') ?? []);

  useLayoutEffect(() => {
    items()[Math.max(0, symbols.indexOf(current))].focus();
    const dismiss = ({ target }: Event): void => {
      if (!menu.current?.contains(target as Node)) onClose();
    };
    addEventListener('pointerdown', dismiss);
    return () => removeEventListener('pointerdown', dismiss);
  }, []);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    const typed = event.key.toUpperCase();
    if (step)
      items()
        .at((items().indexOf(event.target as HTMLElement) + step) % symbols.length)
        ?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') onClose();
    else if (typed.length === 1 && symbols.includes(typed)) onClose(typed);
    else return;
    event.preventDefault();
  };

  return (
    <div
      class="menu"
      role="menu"
      aria-label="Colours"
      ref={menu}
      onKeyDown={onKeyDown}
      onContextMenu={(event) => event.preventDefault()}
    >
      {[...symbols].map((symbol) => (
        <button
          key={symbol}
          type="button"
          role="menuitem"
          tabIndex={-1}
          aria-label={capitalise(pegName(symbol))}
          onClick={() => onClose(symbol)}
        >
          <Peg symbol={symbol} />
        </button>
      ))}
    </div>
  );
}
