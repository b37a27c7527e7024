/** Draws digits where Wokwi draws a TM1637's, in white on black. */
import type { Picture } from '../api.js';
import { paint, rgb } from './pictures.ts';
import type { Digits } from './segment-text.ts';

const DIGIT_WIDTH = 48;
const HEIGHT = 64;
const LIT = 0xff;
const UNLIT = 0x1f;
/** Half a segment's thickness, and a dot's radius. */
const RADIUS = 3.1;
/** How far Wokwi's smoothing reaches on each side of an outline. */
const SOFT_PIXELS = 1.6;

/** The distance from its outline, which is negative inside. */
type Shape = (x: number, y: number) => number;

/** A bar with pointed ends. */
function across(middleY: number, leftX: number, rightX: number): Shape {
  return (x, y) => {
    const aside = Math.abs(y - middleY);
    return Math.max(aside - RADIUS, (aside + Math.max(leftX - x, x - rightX)) * Math.SQRT1_2);
  };
}

function upright(middleX: number, topY: number, bottomY: number): Shape {
  const bar = across(middleX, topY, bottomY);
  return (x, y) => bar(y, x);
}

function dot(middleX: number, middleY: number): Shape {
  return (x, y) => Math.hypot(x - middleX, y - middleY) - RADIUS;
}

/** A to G, and the point. */
const SEGMENTS = [
  across(3.55, 4.1, 31.4),
  upright(32, 4.3, 31.2),
  upright(32, 32.8, 59.7),
  across(60.45, 4.1, 31.4),
  upright(3.55, 32.8, 59.9),
  upright(3.55, 4.1, 31.2),
  across(32, 4.3, 31.2),
  dot(40.9, 58.5),
];
const COLON = [dot(90.55, 17.7), dot(90.55, 48)];

/** A pixel that is in a shape, or near it. `bit` is of its digit's pattern, and the colon has none. */
interface Spot {
  pixel: number;
  digit: number;
  bit: number | undefined;
  coverage: number;
  isSoft: boolean;
}

/** By the picture's width. To find them takes longer than a frame of the workbench has. */
const knownSpots = new Map<number, Spot[]>();

function findSpots(width: number): Spot[] {
  const spots: Spot[] = [];
  for (let pixel = 0; pixel < width * HEIGHT; pixel++) {
    const [x, y] = [(pixel % width) + 0.5, Math.floor(pixel / width) + 0.5];
    const digit = Math.floor(x / DIGIT_WIDTH);
    const add = (distance: number, bit?: number): void => {
      if (distance >= SOFT_PIXELS) return;
      const coverage = Math.min(1, Math.max(0, 0.5 - distance));
      spots.push({ pixel, digit, bit, coverage, isSoft: distance > -SOFT_PIXELS });
    };
    for (const [bit, shape] of SEGMENTS.entries()) add(shape(x % DIGIT_WIDTH, y), bit);
    for (const shape of COLON) add(shape(x, y));
  }
  return spots;
}

export function paintDigits({ patterns, colon }: Digits): Picture {
  const width = patterns.length * DIGIT_WIDTH;
  const spots = knownSpots.get(width) ?? findSpots(width);
  knownSpots.set(width, spots);
  const greys = new Uint8Array(width * HEIGHT);
  const softEdges = new Uint8Array(width * HEIGHT);
  for (const { pixel, digit, bit, coverage, isSoft } of spots) {
    const isLit = bit === undefined ? colon : patterns[digit] & (1 << bit);
    greys[pixel] = Math.max(greys[pixel], Math.round(coverage * (isLit ? LIT : UNLIT)));
    if (isSoft) softEdges[pixel] = 1;
  }
  return { ...paint(width, HEIGHT, (x, y) => greys[y * width + x] * rgb(1, 1, 1)), softEdges };
}
