import type { Level } from '../../signal-calls.ts';

/** For each signal, give or take a page: a minute of `analogWrite`, or four seconds of printing at 115200 baud. */
export const EDGE_LIMIT = 250_000;
const PAGE_EDGES = 4096;

/** In ticks, with its start and without its end. */
export interface Span {
  from: number;
  to: number;
}

/** A span of which every edge is known. */
export interface Stretch extends Span {
  startsHigh: boolean;
  /** In order. The level changes at each. */
  edges: number[];
}

/** A span of one level, which is as long as it can be. */
export interface Pulse extends Span {
  level: Level;
}

/** How many items at the start of a list pass a test that all the rest fail. */
function countWhile<Item>(items: Item[], passes: (item: Item) => boolean): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

const edgesUpTo = ({ edges }: Stretch, ticks: number): number => countWhile(edges, (edge) => edge <= ticks);
const isHighAfter = ({ startsHigh }: Stretch, edges: number): boolean => startsHigh !== (edges % 2 === 1);
const endsHigh = (stretch: Stretch): boolean => isHighAfter(stretch, stretch.edges.length);

function partOf(stretch: Stretch, { from, to }: Span): Stretch {
  const first = edgesUpTo(stretch, from);
  const edges = stretch.edges.slice(first, edgesUpTo(stretch, to - 1));
  return { from, to, startsHigh: isHighAfter(stretch, first), edges };
}

/** What is known of one signal. It may have gaps, and may learn of its past in any order. */
export class EdgeLog {
  /** In order. Where two meet at different levels, that is an edge. */
  private readonly pages: Stretch[] = [];
  private edgeCount = 0;

  constructor(private readonly limit = EDGE_LIMIT) {}

  get isFull(): boolean {
    return this.edgeCount >= this.limit;
  }

  /** Past the limit, what is furthest from `wanted` goes, and then what is oldest. */
  add(stretch: Stretch, wanted: Span): void {
    for (const gap of this.gapsIn(stretch)) this.insert(partOf(stretch, gap));
    const distance = ({ from, to }: Span): number => Math.max(0, wanted.from - to + 1, from - wanted.to + 1);
    for (const { pages } = this; this.isFull; ) {
      const index = distance(pages[0]) >= distance(pages[pages.length - 1]) ? 0 : pages.length - 1;
      if (this.edgeCount - pages[index].edges.length < this.limit) return;
      this.remove(index, 1);
    }
  }

  /** By whole pages, so that a little may stay. */
  forgetBefore(ticks: number): void {
    if (this.pages[0]?.to <= ticks) this.remove(0, this.pageIndex(ticks));
  }

  forgetFrom(ticks: number): void {
    const [page] = this.remove(this.pageIndex(ticks), this.pages.length);
    if (page?.from < ticks) this.insert(partOf(page, { from: page.from, to: ticks }));
  }

  /** The last gap that reaches into the view, unless what comes after it in the view already fills the log. */
  gapToFill(view: Span): Span | undefined {
    const gap = this.gapsIn(view).at(-1);
    if (!gap) return undefined;
    const later = this.pages.filter(({ from }) => from >= gap.to && from < view.to);
    if (later.reduce((sum, { edges }) => sum + edges.length, 0) >= this.limit) return undefined;
    return { from: this.pulseAt(gap.from).from, to: gap.to };
  }

  pulseAt(ticks: number): Pulse {
    const { pages } = this;
    const index = this.pageIndex(ticks);
    const page = pages[index];
    if (!page || page.from > ticks) {
      const from = pages[index - 1]?.to ?? Number.NEGATIVE_INFINITY;
      return { level: 'unknown', from, to: page?.from ?? Number.POSITIVE_INFINITY };
    }
    const passed = edgesUpTo(page, ticks);
    return {
      level: isHighAfter(page, passed) ? 'high' : 'low',
      from: page.edges[passed - 1] ?? this.startOfFirstPulse(index),
      to: page.edges[passed] ?? this.endOfLastPulse(index),
    };
  }

  private startOfFirstPulse(index: number): number {
    for (let at = index; ; at--) {
      if (!this.carriesOn(at)) return this.pages[at].from;
      const edge = this.pages[at - 1].edges.at(-1);
      if (edge !== undefined) return edge;
    }
  }

  private endOfLastPulse(index: number): number {
    for (let at = index + 1; ; at++) {
      if (!this.carriesOn(at)) return this.pages[at - 1].to;
      const edge = this.pages[at].edges.at(0);
      if (edge !== undefined) return edge;
    }
  }

  /** Whether a page follows the one before it with no gap and no edge. */
  private carriesOn(index: number): boolean {
    const before = this.pages[index - 1];
    const page = this.pages[index];
    return before !== undefined && before.to === page?.from && endsHigh(before) === page.startsHigh;
  }

  /** Of the page that holds this time, or else of the next. */
  private pageIndex(ticks: number): number {
    return countWhile(this.pages, ({ to }) => to <= ticks);
  }

  private gapsIn({ from, to }: Span): Span[] {
    const gaps: Span[] = [];
    for (let at = from, index = this.pageIndex(from); at < to; index++) {
      const page = this.pages[index] ?? { from: to, to };
      if (page.from > at) gaps.push({ from: at, to: Math.min(page.from, to) });
      at = page.to;
    }
    return gaps;
  }

  private insert(stretch: Stretch): void {
    const index = this.pageIndex(stretch.from);
    const before = this.pages[index - 1];
    this.edgeCount += stretch.edges.length;
    if (before?.to !== stretch.from || before.edges.length >= PAGE_EDGES) {
      this.pages.splice(index, 0, stretch);
      return;
    }
    if (endsHigh(before) !== stretch.startsHigh) {
      before.edges.push(stretch.from);
      this.edgeCount++;
    }
    for (const edge of stretch.edges) before.edges.push(edge);
    before.to = stretch.to;
  }

  private remove(index: number, count: number): Stretch[] {
    const removed = this.pages.splice(index, count);
    for (const { edges } of removed) this.edgeCount -= edges.length;
    return removed;
  }
}
