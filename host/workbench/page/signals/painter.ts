/** Draws traces in whole pixels of the screen, so that every line is sharp. */
import type { Reading, Run } from '../../signal-calls.ts';
import { axisOf } from './axis.ts';

/** In CSS pixels. A lane has its name above its trace. */
export const LANE_HEIGHT = 46;
export const AXIS_HEIGHT = 22;
const HIGH_Y = 20;
const LOW_Y = 40;
const MARK_SPACING = 60;
const HATCH_SPACING = 7;
const FONT_SIZE = 11;
const PADDING = 4;
const UNKNOWN = 'not recorded';

export interface Scene {
  fromMs: number;
  spanMs: number;
  columns: number;
  lanes: { id: string; runs: Run[] }[];
  reading: Reading | undefined;
}

type Colour = 'line' | 'grid' | 'label' | 'cursor';

export class Painter {
  private readonly context: CanvasRenderingContext2D;
  private colours = {} as Record<Colour, string>;
  /** The screen's pixels in one of CSS. */
  private ratio = 1;
  private size = { width: 0, height: 0 };

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.context = canvas.getContext('2d') as CanvasRenderingContext2D;
  }

  /** A column is as wide as a line. */
  get columns(): number {
    return Math.floor(this.size.width / this.line);
  }

  private get line(): number {
    return Math.max(1, Math.round(this.ratio));
  }

  /** In the screen's pixels. The picture stays until the next one. */
  resize(width: number, height: number): void {
    this.size = { width, height };
    this.ratio = devicePixelRatio;
    this.readColours();
  }

  readColours(): void {
    const style = getComputedStyle(this.canvas);
    const read = (name: Colour): string => style.getPropertyValue(`--trace-${name}`);
    this.colours = { line: read('line'), grid: read('grid'), label: read('label'), cursor: read('cursor') };
  }

  paint(scene: Scene): void {
    const { canvas, context, size } = this;
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    context.clearRect(0, 0, size.width, size.height);
    context.font = `${FONT_SIZE * this.ratio}px system-ui, sans-serif`;
    context.textBaseline = 'middle';
    this.paintAxis(scene);
    for (const [lane, { id, runs }] of scene.lanes.entries()) {
      const [top, bottom] = [HIGH_Y, LOW_Y].map((y) => this.pixels(lane * LANE_HEIGHT + y));
      this.paintRuns(runs, top, bottom);
      if (id === scene.reading?.id) this.paintReading(scene, scene.reading, top, bottom);
    }
  }

  private paintAxis(scene: Scene): void {
    const { context, size } = this;
    const top = this.pixels(scene.lanes.length * LANE_HEIGHT);
    const textY = top + this.pixels(AXIS_HEIGHT / 2);
    const padding = this.pixels(PADDING);
    const mostMarks = Math.max(2, size.width / this.pixels(MARK_SPACING));
    const { origin, marks } = axisOf(scene.fromMs, scene.spanMs, mostMarks);
    this.fill('grid', 1, 0, top, size.width, this.line);
    let freeX = origin ? this.write('cursor', origin, padding, textY) + padding : 0;
    for (const { timeMs, label } of marks) {
      const x = this.xOf(timeMs, scene);
      const hasRoom = x >= freeX && x + padding + context.measureText(label).width <= size.width;
      this.fill('grid', 0.7, x, 0, this.line, hasRoom ? size.height : top);
      if (hasRoom) freeX = this.write('label', label, x + padding, textY);
    }
  }

  private paintRuns(runs: Run[], top: number, bottom: number): void {
    const { line } = this;
    const height = bottom + line - top;
    let left = 0;
    let before: Run['level'] = 'unknown';
    for (const { level, end } of runs) {
      const width = end * line - left;
      if (level === 'unknown') this.paintUnknown(left, top, width, height);
      else {
        if (level !== 'low') this.fill('line', level === 'busy' ? 0.6 : 0.14, left, top, width, height);
        if (level !== 'low') this.fill('line', 1, left, top, width, line);
        if (level !== 'high') this.fill('line', 1, left, bottom, width, line);
        if (before !== 'unknown')
          this.fill('line', 1, left - (before === 'busy' ? line : 0), top, line, height);
      }
      left += width;
      before = level;
    }
  }

  private paintUnknown(left: number, top: number, width: number, height: number): void {
    const { context } = this;
    const textWidth = context.measureText(UNKNOWN).width;
    const padding = this.pixels(2 * PADDING);
    const textX = left + (width - textWidth) / 2;
    const hasText = width > 2 * textWidth;
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    if (hasText) context.rect(textX - padding, top, textWidth + 2 * padding, height);
    context.clip('evenodd');
    context.beginPath();
    for (let x = left - height; x < left + width; x += this.pixels(HATCH_SPACING)) {
      context.moveTo(x, top + height);
      context.lineTo(x + height, top);
    }
    Object.assign(context, { strokeStyle: this.colours.label, globalAlpha: 0.4, lineWidth: this.line });
    context.stroke();
    context.restore();
    if (hasText) this.write('label', UNKNOWN, textX, top + height / 2);
  }

  private paintReading(scene: Scene, reading: Reading, top: number, bottom: number): void {
    const { line, size } = this;
    if (reading.level !== 'unknown') {
      const left = Math.max(0, this.xOf(reading.fromMs, scene));
      const right = Math.min(size.width, this.xOf(reading.fromMs + reading.widthMs, scene));
      const y = reading.level === 'high' ? top : bottom;
      if (right > left) this.fill('cursor', 1, left, y - line, right - left, 3 * line);
    }
    const height = this.pixels(scene.lanes.length * LANE_HEIGHT);
    this.fill('cursor', 0.8, this.xOf(reading.timeMs, scene), 0, line, height);
  }

  private xOf(timeMs: number, { fromMs, spanMs, columns }: Scene): number {
    return Math.ceil(((timeMs - fromMs) / spanMs) * columns - 1e-6) * this.line;
  }

  private pixels(cssPixels: number): number {
    return Math.round(cssPixels * this.ratio);
  }

  private fill(colour: Colour, alpha: number, x: number, y: number, width: number, height: number): void {
    const { context } = this;
    context.fillStyle = this.colours[colour];
    context.globalAlpha = alpha;
    context.fillRect(x, y, width, height);
  }

  /** Returns where the text ends. */
  private write(colour: Colour, text: string, x: number, y: number): number {
    const { context } = this;
    context.fillStyle = this.colours[colour];
    context.globalAlpha = 1;
    context.fillText(text, x, y);
    return x + context.measureText(text).width;
  }
}
