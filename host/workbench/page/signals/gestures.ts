/** What the mouse, fingers and keys do to the trace. */
import { LANE_HEIGHT } from './painter.ts';
import type { Point, Scope } from './scope.ts';

/** A press that moves less is a tap. In CSS pixels, like the next three. */
const DRAG_DISTANCE = 5;
const CLOSEST_FINGERS = 20;
const WHEEL_LINE = 16;
/** A notch of a mouse's wheel is far more than a step of a touchpad's pinch. */
const LONGEST_WHEEL_STEP = 50;
const ZOOM_PER_WHEEL_PIXEL = 1.01;
const KEY_PAN_SHARE = 0.25;

const KEYS: Record<string, (scope: Scope) => void> = {
  ArrowLeft: (scope) => scope.stepToEdge(-1),
  ArrowRight: (scope) => scope.stepToEdge(1),
  ArrowUp: (scope) => scope.stepToLane(-1),
  ArrowDown: (scope) => scope.stepToLane(1),
  'Shift ArrowLeft': (scope) => scope.pan(-KEY_PAN_SHARE),
  'Shift ArrowRight': (scope) => scope.pan(KEY_PAN_SHARE),
  '+': (scope) => scope.zoomStep('in'),
  '=': (scope) => scope.zoomStep('in'),
  '-': (scope) => scope.zoomStep('out'),
  Home: (scope) => scope.pan(Number.NEGATIVE_INFINITY),
  End: (scope) => scope.follow(),
  Escape: (scope) => scope.dropCursor(),
};

/** Until the signal is aborted. */
export function listenForGestures(canvas: HTMLCanvasElement, scope: Scope, signal: AbortSignal): void {
  /** Where each pointer that is down last moved the view. */
  const pressedXs = new Map<number, number>();
  let isDragging = false;

  function on<Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void {
    canvas.addEventListener(type, listener, { signal, passive: false });
  }

  const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({
    place: offsetX / canvas.clientWidth,
    lane: Math.floor(offsetY / LANE_HEIGHT),
  });

  function drag({ pointerId, offsetX: x }: PointerEvent, lastX: number): void {
    const width = canvas.clientWidth;
    const otherX = [...pressedXs].find(([id]) => id !== pointerId)?.[1];
    isDragging ||= otherX !== undefined || Math.abs(x - lastX) >= DRAG_DISTANCE;
    if (!isDragging) return;
    pressedXs.set(pointerId, x);
    if (otherX !== undefined) {
      const [before, after] = [lastX, x].map((each) => Math.max(CLOSEST_FINGERS, Math.abs(each - otherX)));
      scope.zoomAt(before / after, otherX / width);
    } else if (x !== lastX) scope.pan((lastX - x) / width);
  }

  on('pointerdown', (event) => {
    if (event.button !== 0) return;
    if (pressedXs.size === 0) isDragging = false;
    pressedXs.set(event.pointerId, event.offsetX);
    canvas.setPointerCapture(event.pointerId);
  });
  on('pointermove', (event) => {
    const lastX = pressedXs.get(event.pointerId);
    if (lastX !== undefined) drag(event, lastX);
    if (event.pointerType !== 'touch') scope.hover(pointOf(event));
  });
  on('pointerup', (event) => {
    if (pressedXs.delete(event.pointerId) && !isDragging) scope.putCursor(pointOf(event));
  });
  on('pointercancel', ({ pointerId }) => pressedXs.delete(pointerId));
  on('pointerleave', () => scope.hover(undefined));

  // A plain turn of the wheel is left to scroll the page. A touchpad's pinch comes as a turn with Ctrl.
  on('wheel', (event) => {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) {
      const step = Math.max(-LONGEST_WHEEL_STEP, Math.min(LONGEST_WHEEL_STEP, down));
      scope.zoomAt(ZOOM_PER_WHEEL_PIXEL ** step, pointOf(event).place);
    } else if (event.shiftKey || Math.abs(across) > Math.abs(down)) {
      scope.pan((across || down) / canvas.clientWidth);
    } else return;
    event.preventDefault();
  });

  on('keydown', (event) => {
    const action = (event.shiftKey && KEYS[`Shift ${event.key}`]) || KEYS[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(scope);
  });
}
