import { axisTicks } from './axis.ts';
import { PLOT_WIDTH, type Plot, type Series } from './plot.ts';

/** By slot. Each stands out from both a light card and a dark one. */
export const SERIES_COLOURS = [
  '#1791a3',
  '#d9730d',
  '#9b6be8',
  '#3d9c47',
  '#e5484d',
  '#4a84f0',
  '#d655a8',
  '#968a2e',
];

/** In lines of readings. The first few are not stretched over the whole width. */
const LEAST_WIDTH = 50;
const MARGIN_PX = 8;
const GRID_ALPHA = 0.25;

export interface Surface {
  widthPx: number;
  heightPx: number;
  /** The colour of the axis. */
  ink: string;
}

export function drawPlot(canvas: HTMLCanvasElement, plot: Plot, { widthPx, heightPx, ink }: Surface): void {
  const pen = canvas.getContext('2d');
  if (!pen) return;
  const [width, height] = [widthPx, heightPx].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);

  const ticks = axisTicks(...rangeOf(plot.series));
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const yOf = (value: number): number =>
    MARGIN_PX + ((high - value) / (high - low)) * (heightPx - 2 * MARGIN_PX);

  Object.assign(pen, { font: '11px system-ui, sans-serif', textAlign: 'right', textBaseline: 'middle' });
  pen.fillStyle = ink;
  const leftPx = Math.max(...ticks.map((tick) => pen.measureText(`${tick}`).width)) + MARGIN_PX;
  for (const tick of ticks) pen.fillText(`${tick}`, leftPx - MARGIN_PX, yOf(tick));
  pen.globalAlpha = GRID_ALPHA;
  for (const tick of ticks) pen.fillRect(leftPx, Math.round(yOf(tick)), widthPx, 1);
  pen.globalAlpha = 1;

  const firstLine = Math.max(0, plot.lines - PLOT_WIDTH);
  const linePx = (widthPx - leftPx - MARGIN_PX) / (Math.max(LEAST_WIDTH, plot.lines - firstLine) - 1);
  const xOf = (line: number): number => leftPx + (line - firstLine) * linePx;
  pen.lineWidth = 1.5;
  pen.lineJoin = 'bevel';
  for (const { slot, points } of plot.series) {
    pen.strokeStyle = pen.fillStyle = SERIES_COLOURS[slot];
    pen.beginPath();
    for (const [index, { line, value }] of points.entries()) {
      // A canvas ignores a point that is NaN.
      if (Number.isNaN(points[index - 1]?.value)) pen.moveTo(xOf(line), yOf(value));
      else pen.lineTo(xOf(line), yOf(value));
    }
    pen.stroke();
    const { line, value } = points[points.length - 1];
    pen.beginPath();
    pen.arc(xOf(line), yOf(value), 3, 0, 2 * Math.PI);
    pen.fill();
  }
}

function rangeOf(series: Series[]): [low: number, high: number] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { points } of series) {
    for (const { value } of points) {
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return low <= high ? [low, high] : [0, 0];
}
