import { safeColour } from '../colour.ts';
import {
  type Attributes,
  countOf,
  Legs,
  Pads,
  PinNames,
  type Plan,
  type Plans,
  pinsAcross,
  pinsDown,
  type Screen,
} from './plan.tsx';

/** As many as are simulated. */
const MODULE_LIMIT = 64;
const PIXEL_LIMIT = 4096;
/** A MAX7219 module's side, and the room for its pins: 20 mm and 5 mm. */
const MODULE = 75.6;
const MODULE_LEGS = 18.9;
/** By the LED's package. */
const PIXEL_PITCHES = new Map([
  ['3535', 16],
  ['2020', 9],
]);

function pixelDots({ pixelSize, pixelShape }: Attributes): NonNullable<Screen['dots']> {
  return { pitch: PIXEL_PITCHES.get(pixelSize) ?? 23, shape: pixelShape === 'circle' ? 'circle' : 'square' };
}

function dotMatrix({ chain, color }: Attributes): Plan {
  const face = { x: MODULE_LEGS, y: 0, width: countOf(chain, 1, MODULE_LIMIT) * MODULE, height: MODULE };
  const width = face.width + 2 * MODULE_LEGS;
  const inputs = pinsDown(['V+', 'GND', 'DIN', 'CS', 'CLK'], width - 2, 18.6);
  const outputs = pinsDown(['V+.2', 'GND.2', 'DOUT', 'CS.2', 'CLK.2'], 2, 18.6);
  return {
    title: 'Dot matrix',
    width,
    height: MODULE,
    pins: [...inputs, ...outputs],
    screen: { ...face, tint: safeColour(color, 'red'), dots: { pitch: MODULE / 8, shape: 'circle' } },
    body: (
      <>
        <Legs pins={inputs} x={-MODULE_LEGS} />
        <Legs pins={outputs} x={MODULE_LEGS} />
        <rect class="dark" {...face} rx={1.5} />
      </>
    ),
  };
}

function strip(attributes: Attributes): Plan {
  const dots = pixelDots(attributes);
  const length = countOf(attributes.pixels, 8, PIXEL_LIMIT) * dots.pitch;
  const [width, height] = [length + 16, dots.pitch + 12];
  const end = (names: string[], x: number) => pinsDown(names, x, height / 2 - 10, 10);
  const [inputs, outputs] = [end(['VDD', 'DIN', 'VSS'], 0), end(['VDD.2', 'DOUT', 'VSS.2'], width)];
  return {
    title: 'LED strip',
    width,
    height,
    pins: [...inputs, ...outputs],
    screen: { x: 8, y: 6, width: length, height: dots.pitch, dots },
    body: (
      <>
        <rect class="dark" x={2} width={width - 4} height={height} rx={2} />
        <Legs pins={inputs} x={5} />
        <Legs pins={outputs} x={-5} />
      </>
    ),
  };
}

function pixelMatrix(attributes: Attributes): Plan {
  const dots = pixelDots(attributes);
  const [across, down] = [attributes.cols, attributes.rows].map(
    (text) => countOf(text, 8, PIXEL_LIMIT) * dots.pitch,
  );
  const pins = pinsAcross(['DIN', 'VDD', 'VSS', 'DOUT'], across / 2 - 11, down + 14, 10);
  return {
    title: 'LED matrix',
    width: across + 8,
    height: down + 16,
    pins,
    screen: { x: 4, y: 4, width: across, height: down, dots },
    body: (
      <>
        <Legs pins={pins} y={-8} />
        <rect class="dark" width={across + 8} height={down + 8} rx={3} />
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

function oled(): Plan {
  const pins = pinsAcross(['GND', 'VCC', 'SCL', 'SDA'], 38.2, 6.5);
  return {
    title: 'OLED display',
    width: 104.7,
    height: 85.4,
    pins,
    screen: { x: 5.5, y: 19.9, width: 93.7, height: 46.85 },
    body: (
      <>
        <rect width={104.7} height={85.4} rx={4} fill="#1f4a84" />
        <rect x={2.5} y={17} width={99.7} height={56} rx={1.5} fill="#000" />
        <Pads pins={[...pins, ...[7, 97.7].flatMap((x) => pinsDown([`${x}t`, `${x}b`], x, 6.5, 72.6))]} />
        <PinNames pins={pins} y={6.6} size={3.6} />
      </>
    ),
  };
}

export const DISPLAYS: Plans = {
  'wokwi-max7219-matrix': dotMatrix,
  'wokwi-tm1637-7segment': tm1637,
  'wokwi-led-strip': strip,
  'wokwi-led-matrix': pixelMatrix,
  'wokwi-neopixel-canvas': pixelMatrix,
  'board-ssd1306': oled,
};
