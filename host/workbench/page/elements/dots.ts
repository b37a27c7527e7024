/** Rearranges what a display or a chain of NeoPixels shows into what its drawing takes. */
import type { Picture } from '../../../board/plain-types.ts';

export type Rgb = [red: number, green: number, blue: number];

const CELL_WIDTH = 5;
const CELL_HEIGHT = 8;
const SCREEN_GAMMA = 2.2;

/** A font in which glyph N is what the LCD's Nth cell shows: a byte a row, with the leftmost dot in bit 0. */
export function fontOfCells(dots: string, columns: number, rows: number): Uint8Array<ArrayBuffer> {
  const lines = dots.split('\n');
  return Uint8Array.from({ length: columns * rows * CELL_HEIGHT }, (_, index) => {
    const cell = Math.floor(index / CELL_HEIGHT);
    const line = lines[Math.floor(cell / columns) * CELL_HEIGHT + (index % CELL_HEIGHT)] ?? '';
    const left = (cell % columns) * CELL_WIDTH;
    return [...line.slice(left, left + CELL_WIDTH)].reduce((bits, dot, x) => bits | (+(dot === '#') << x), 0);
  });
}

/**
 * A wide picture has been turned to be read, and then perhaps mirrored, but its panel stays where it is. As in Wokwi, the
 * libraries' rotation 1 is upright on a part whose `rotate` is 90.
 */
export function onTallPanel(picture: Picture, isMirrored: boolean): Picture {
  return picture.width > picture.height ? quarterTurn(picture, isMirrored) : picture;
}

function quarterTurn({ width, height, data }: Picture, isClockwise: boolean): Picture {
  const from = new Uint32Array(data.buffer, data.byteOffset, width * height);
  const to = new Uint32Array(from.length);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      to[isClockwise ? x * height + height - 1 - y : (width - 1 - x) * height + y] = from[y * width + x];
  return { width: height, height: width, data: new Uint8Array(to.buffer) };
}

/** The colour of each square of a grid, row by row, from 0 to 1. */
export function coloursOfGrid({ width, height, data }: Picture, columns: number, rows: number): Rgb[] {
  return Array.from({ length: columns * rows }, (_, index) => {
    const x = Math.floor((((index % columns) + 0.5) * width) / columns);
    const y = Math.floor(((Math.floor(index / columns) + 0.5) * height) / rows);
    const at = (y * width + x) * 4;
    return [data[at] / 255, data[at + 1] / 255, data[at + 2] / 255];
  });
}

/** Sketches run NeoPixels at a tenth of full power, which is bright on a desk and black on a screen. The hue is kept. */
export function asSeen([red, green, blue]: Rgb, brightness = 1): Rgb {
  const peak = Math.max(red, green, blue);
  const gain = peak && Math.min(1, peak * brightness) ** (1 / SCREEN_GAMMA) / peak;
  return [red * gain, green * gain, blue * gain];
}
