import type { PinPlace } from '../drawing.ts';
import { PITCH, type Plan, type Plans, pinsAcross } from './plan.tsx';

interface Breadboard {
  columns: number;
  height: number;
  /** Column 1, and rows a and f. */
  x: number;
  halvesY: [number, number];
  /** In groups of five holes. */
  rails?: { holes: number; x: number };
}

const HALVES = [
  { suffix: 't', rows: [...'abcde'] },
  { suffix: 'b', rows: [...'fghij'] },
];
const RAILS = [
  { name: 'tp', y: 12.7, stripeY: 6, colour: '#d8453c' },
  { name: 'tn', y: 22.3, stripeY: 29, colour: '#3973c8' },
  { name: 'bp', y: 186.5, stripeY: 179.8, colour: '#d8453c' },
  { name: 'bn', y: 196.1, stripeY: 202.8, colour: '#3973c8' },
];
const HOLE = 3.6;

const fromOne = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

function railHoles({ holes, x }: NonNullable<Breadboard['rails']>): PinPlace[] {
  const xOf = (index: number): number => x + (index + Math.floor(index / 5)) * PITCH;
  return RAILS.flatMap(({ name, y }) =>
    fromOne(holes).map((hole) => ({ name: `${name}.${hole}`, x: xOf(hole - 1), y })),
  );
}

function breadboard({ columns, height, x, halvesY, rails }: Breadboard): Plan {
  const width = 2 * x + (columns - 1) * PITCH;
  const rows = HALVES.flatMap(({ suffix, rows }, half) =>
    rows.map((letter, index) => ({ suffix, letter, y: halvesY[half] + index * PITCH })),
  );
  const strips = rows.flatMap(({ suffix, letter, y }) =>
    pinsAcross(
      fromOne(columns).map((column) => `${column}${suffix}.${letter}`),
      x,
      y,
    ),
  );
  const pins = [...strips, ...(rails ? railHoles(rails) : [])];
  const numbered = fromOne(columns).filter((column) => column === 1 || column % 5 === 0);
  const label = (text: string | number, left: number, top: number) => (
    <text x={left} y={top}>
      {text}
    </text>
  );
  const body = (
    <g fill="#6b675e" font-size={5}>
      <rect width={width} height={height} rx={4} fill="#efede6" stroke="#c9c5b8" />
      <rect x={0.5} y={(rows[4].y + rows[5].y) / 2 - 3.5} width={width - 1} height={7} fill="#dcd9cf" />
      {rails &&
        RAILS.map(({ name, stripeY, colour }) => (
          <path key={name} d={`M${x - 4} ${stripeY}H${width - x + 4}`} stroke={colour} />
        ))}
      <path
        fill="#55524c"
        d={pins.map((pin) => `M${pin.x - HOLE / 2} ${pin.y - HOLE / 2}h${HOLE}v${HOLE}h${-HOLE}z`).join('')}
      />
      {[rows[0].y - 6.5, rows[9].y + 6.5].map((y) =>
        numbered.map((column) => label(column, x + (column - 1) * PITCH, y)),
      )}
      {[x - 7.5, width - x + 7.5].map((left) => rows.map(({ letter, y }) => label(letter, left, y)))}
    </g>
  );
  return { title: 'breadboard', width, height, pins, body };
}

const WITH_RAILS: Omit<Breadboard, 'columns'> = { height: 208, x: 26.2, halvesY: [50.8, 118.8] };

export const BREADBOARDS: Plans = {
  'wokwi-breadboard': () => breadboard({ ...WITH_RAILS, columns: 63, rails: { holes: 50, x: 44.5 } }),
  'wokwi-breadboard-half': () => breadboard({ ...WITH_RAILS, columns: 30, rails: { holes: 25, x: 34.9 } }),
  'wokwi-breadboard-mini': () => breadboard({ columns: 17, height: 128, x: 12, halvesY: [11, 78.2] }),
};
