import { count } from '../../../../text.ts';
import { safeColour } from '../colour.ts';
import { clamp } from '../geometry.ts';
import { type Attributes, Legs, Pads, PinNames, type Plan, type Plans, pinsDown } from './plan.tsx';

/** As many as are simulated. */
const MODULE_LIMIT = 64;
/** A MAX7219 module's side, and the room for its pins: 20 mm and 5 mm. */
const MODULE = 75.6;
const MODULE_LEGS = 18.9;

function dotMatrix({ chain, color }: Attributes): Plan {
  const modules = clamp(Math.floor(Number(chain)) || 1, 1, MODULE_LIMIT);
  const face = { x: MODULE_LEGS, y: 0, width: modules * MODULE, height: MODULE };
  const width = face.width + 2 * MODULE_LEGS;
  const inputs = pinsDown(['V+', 'GND', 'DIN', 'CS', 'CLK'], width - 2, 18.6);
  const outputs = pinsDown(['V+.2', 'GND.2', 'DOUT', 'CS.2', 'CLK.2'], 2, 18.6);
  return {
    title: 'dot matrix',
    width,
    height: MODULE,
    pins: [...inputs, ...outputs],
    screen: { ...face, tint: safeColour(color, 'red'), dotPitch: MODULE / 8 },
    says: ({ dots = '' }) => `${count(`${dots}`.split('#').length - 1, 'dot')} lit`,
    body: (
      <>
        <Legs pins={inputs} x={-MODULE_LEGS} />
        <Legs pins={outputs} x={MODULE_LEGS} />
        <rect class="dark" {...face} rx={1.5} />
      </>
    ),
  };
}

function tm1637({ color }: Attributes): Plan {
  const pins = pinsDown(['CLK', 'DIO', 'VCC', 'GND'], 175.4, 28.8);
  return {
    title: 'TM1637 display',
    width: 175.4,
    height: 87.3,
    pins,
    screen: { x: 17, y: 26, width: 108, height: 36, tint: safeColour(color, 'red') },
    says: ({ text = '' }) => `${text}`.trim() || 'blank',
    body: (
      <>
        <rect width={157} height={87.3} rx={4} fill="#1f4a84" />
        <rect x={8} y={19} width={121} height={50} rx={2} fill="#000" />
        <Pads pins={[8, 149].flatMap((x) => pinsDown([`${x}t`, `${x}b`], x, 7, 73.3))} />
        <Legs pins={pins} x={-24} />
        <PinNames pins={pins} x={-28} />
        <text x={68} y={78} font-size={7}>
          TM1637
        </text>
      </>
    ),
  };
}

export const DISPLAYS: Plans = {
  'wokwi-max7219-matrix': dotMatrix,
  'wokwi-tm1637-7segment': tm1637,
};
