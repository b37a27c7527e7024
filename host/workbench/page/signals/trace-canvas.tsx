import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Signal } from '../../signal-calls.ts';
import { listenForGestures } from './gestures.ts';
import { AXIS_HEIGHT, LANE_HEIGHT, Painter } from './painter.ts';
import { SignalName } from './pin-chooser.tsx';
import type { Scope } from './scope.ts';
import { watchCanvas } from './watch-canvas.ts';

export const HINT_ID = 'signals-hint';

export function TraceCanvas({ scope, lanes }: { scope: Scope; lanes: Signal[] }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => connect(canvas.current as HTMLCanvasElement, scope), [scope]);
  return (
    <div class="trace">
      <canvas
        ref={canvas}
        role="img"
        tabIndex={0}
        aria-label={`Trace of ${lanes.map(({ name }) => name).join(', ')}`}
        aria-describedby={HINT_ID}
        style={{ height: `${lanes.length * LANE_HEIGHT + AXIS_HEIGHT}px` }}
      />
      {lanes.map((signal, lane) => (
        <div key={signal.id} class="lane-name" style={{ top: `${lane * LANE_HEIGHT}px` }} aria-hidden="true">
          <SignalName signal={signal} />
        </div>
      ))}
    </div>
  );
}

function connect(canvas: HTMLCanvasElement, scope: Scope): () => void {
  const painter = new Painter(canvas);
  const connection = new AbortController();
  const listener = {
    onSize(width: number, height: number): void {
      painter.resize(width, height);
      scope.refresh();
    },
    onTheme(): void {
      painter.readColours();
      scope.refresh();
    },
    onShown(isShown: boolean): void {
      scope.screen = isShown ? painter : undefined;
      scope.refresh();
    },
  };
  watchCanvas(canvas, listener, connection.signal);
  listenForGestures(canvas, scope, connection.signal);
  return () => {
    connection.abort();
    scope.screen = undefined;
  };
}
