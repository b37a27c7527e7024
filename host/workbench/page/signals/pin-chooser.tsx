import type { JSX } from 'preact';
import type { Signal } from '../../signal-calls.ts';

interface Props {
  signals: Signal[];
  chosen: Signal[];
  onChoose(id: string, isOn: boolean): void;
}

export function SignalName({ signal: { name, wiredTo } }: { signal: Signal }): JSX.Element {
  return (
    <span class="signal-name">
      <b>{name}</b> <span class="aside">{wiredTo}</span>
    </span>
  );
}

export function PinChooser({ signals, chosen, onChoose }: Props): JSX.Element {
  return (
    <details class="pin-chooser">
      <summary>Choose pins</summary>
      <div>
        {signals.map((signal) => (
          <label key={signal.id} title={signal.wiredTo || undefined}>
            <input
              type="checkbox"
              aria-label={`Trace ${signal.name} ${signal.wiredTo}`.trim()}
              checked={chosen.includes(signal)}
              onChange={({ currentTarget }) => onChoose(signal.id, currentTarget.checked)}
            />
            <SignalName signal={signal} />
          </label>
        ))}
      </div>
    </details>
  );
}
