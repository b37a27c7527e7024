/** Any part at all: a labelled box, with its pins, its states and its picture. */
import type { StateValue } from '../../../../board/plain-types.ts';
import type { Drawing, Subject } from '../drawing.ts';
import { drawPlan, Legs, PITCH, PinNames, pinsDown } from './plan.tsx';

/** A wire to any further pin ends at the box. */
const PIN_LIMIT = 64;
const STATE_LIMIT = 8;
/** A few pins are all on the left. */
const ONE_SIDE_PINS = 4;
const LINE_CHARACTERS = 26;
/** Of one state, in the box's name: enough for all the text of a display. */
const SAID_CHARACTERS = 200;
const PIN_CHARACTERS = 14;
const WIDTH = 16 * PITCH;
const LEG = PITCH;
const SCREEN = { x: LEG + 6, width: WIDTH - 2 * LEG - 12, height: 8 * PITCH };

function cut(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, characters - 1)}…` : text;
}

function stateText(value: StateValue | undefined): string {
  if (typeof value === 'number') return `${Number.isInteger(value) ? value : +value.toPrecision(6)}`;
  return typeof value === 'object' ? value.slice(0, LINE_CHARACTERS).join(' ') : (value ?? '');
}

export function boxDrawing(
  { part, facts }: Subject,
  note = part.isSimulated ? '' : 'not simulated',
): Drawing {
  const names = part.pins.slice(0, PIN_LIMIT);
  const states = facts?.states.slice(0, STATE_LIMIT) ?? [];
  const pinRows = names.length > ONE_SIDE_PINS ? Math.ceil(names.length / 2) : names.length;
  const pinsY = (note ? 4.5 : 3.5) * PITCH;
  const statesY = pinsY + pinRows * PITCH;
  const screenY = statesY + states.length * PITCH;
  const height = screenY + (facts?.hasPicture ? SCREEN.height + 6 : 0);
  const left = pinsDown(names.slice(0, pinRows), 0, pinsY);
  const right = pinsDown(names.slice(pinRows), WIDTH, pinsY);
  const labelled = (pins: typeof left) =>
    pins.map((pin) => ({ ...pin, name: cut(pin.name, PIN_CHARACTERS) }));
  const line = (kind: string, y: number, text: string, characters = LINE_CHARACTERS) => (
    <text class={kind} x={WIDTH / 2} y={y}>
      {cut(text, characters)}
    </text>
  );
  const body = (
    <g class={note ? 'box is-idle' : 'box'}>
      <Legs pins={left} x={LEG} />
      <Legs pins={right} x={-LEG} />
      <rect x={LEG} width={WIDTH - 2 * LEG} height={height} rx={5} />
      {line('box-id', 10, part.id, 20)}
      {line('box-type', 21, part.type)}
      {note && line('box-note', 31, note)}
      <PinNames pins={labelled(left)} x={LEG + 4} size={6.5} />
      <PinNames pins={labelled(right)} x={-LEG - 4} size={6.5} />
    </g>
  );
  return drawPlan(
    {
      title: note ? `${part.type}, ${note}` : part.type,
      width: WIDTH,
      height,
      pins: [...left, ...right],
      body,
      live: (values) =>
        states.map((name, row) =>
          line('box-state', statesY + row * PITCH, `${name}: ${stateText(values[name])}`),
        ),
      says: (values) =>
        states.map((name) => `${name} ${cut(stateText(values[name]), SAID_CHARACTERS)}`).join(', '),
      ...(facts?.hasPicture && { screen: { ...SCREEN, y: screenY } }),
    },
    part.id,
  );
}
