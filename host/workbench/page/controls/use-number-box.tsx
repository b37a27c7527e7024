import type { JSX } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type NumberRange, readNumber, ruleOf } from './numbers.ts';

/** A good number is taken without Enter, once the typing has stopped for this long. */
const TYPING_PAUSE_MS = 600;

interface Options {
  /** The box's accessible name. */
  label: string;
  /** What a message calls it. */
  subject: string;
  range: NumberRange;
  /** For the arrow keys. Any number in the range may be typed. */
  step?: number | undefined;
  placeholder?: string;
  value: number | undefined;
  onValue(value: number): void;
  /** Without it, an empty box is a mistake. */
  onEmpty?(): void;
}

interface NumberBox {
  box: JSX.Element;
  /** Why what was typed is refused. It is apart from the box, since it needs a whole row. */
  complaint: JSX.Element | undefined;
}

/** A box that shows `value`, except from when the user starts to type until a good number is entered. */
export function useNumberBox(options: Options): NumberBox {
  const { label, subject, range, step, placeholder, value, onValue, onEmpty } = options;
  const [draft, setDraft] = useState<{ text: string; isRefused: boolean; isTaken?: boolean }>();
  const input = useRef<HTMLInputElement>(null);
  const complaintId = useId();
  useLayoutEffect(() => {
    const isOvertaken = draft?.isTaken && Number(draft.text) !== value;
    if (isOvertaken || document.activeElement !== input.current) setDraft(undefined);
  }, [value]);
  useEffect(() => {
    const number = draft?.isTaken ? undefined : readNumber(draft?.text ?? '', range);
    if (!draft || number === undefined) return;
    const timer = setTimeout(() => {
      onValue(number);
      // The text stays as typed, since "2.0" may be on its way to "2.05".
      setDraft({ text: draft.text, isRefused: false, isTaken: true });
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  function enter({ value: text, validity }: HTMLInputElement): void {
    if (draft?.isTaken) return void setDraft(undefined);
    const number = readNumber(text, range);
    if (number !== undefined) onValue(number);
    else if (onEmpty && text === '' && !validity.badInput) onEmpty();
    else return void setDraft({ text, isRefused: true });
    setDraft(undefined);
  }

  const isRefused = draft?.isRefused ?? false;
  const box = (
    <input
      ref={input}
      type="number"
      aria-label={label}
      aria-invalid={isRefused}
      aria-describedby={isRefused ? complaintId : undefined}
      min={range.min}
      max={range.max}
      step={step ?? 'any'}
      placeholder={placeholder}
      value={draft?.text ?? String(value ?? '')}
      onInput={({ currentTarget }) => setDraft({ text: currentTarget.value, isRefused })}
      onChange={({ currentTarget }) => enter(currentTarget)}
      // There is no change event if the typing has ended where it began.
      onBlur={({ currentTarget }) => draft && enter(currentTarget)}
      onKeyDown={({ key }) => key === 'Escape' && setDraft(undefined)}
    />
  );
  const complaint = isRefused ? (
    <p id={complaintId} class="complaint" role="alert">
      {subject} must be {ruleOf(range)}.
    </p>
  ) : undefined;
  return { box, complaint };
}
