import type { ArrangedWire } from './arrangement.ts';
import { safeColour } from './colour.ts';
import { pathOf } from './wire-route.ts';

/** Past this many, wires of one colour share elements, and no longer cross in the diagram's order. */
const SEPARATE_WIRE_LIMIT = 500;
/** A browser is slow with very many paths, and with one that is very long. */
const BUNDLE_WIRES = 25;

function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** An edge in a shade of its own keeps a wire of any colour clear of any background, and of the wires that it crosses. */
function bundleElement(wires: ArrangedWire[]): SVGGElement {
  const line = wires.map(({ points }) => pathOf(points)).join('');
  const ends = wires
    .flatMap(({ points }) => [points[0], points[points.length - 1]])
    .map((end) => `${pathOf([end])}h0`)
    .join('');
  const group = svg('g', {});
  group.style.setProperty('--wire', safeColour(wires[0].wire.colour, 'green'));
  group.append(
    svg('path', { class: 'wire-edge', d: line }),
    svg('path', { class: 'wire-ends', d: ends }),
    svg('path', { class: 'wire-core', d: line }),
  );
  return group;
}

function bundlesOf(wires: ArrangedWire[]): ArrangedWire[][] {
  if (wires.length <= SEPARATE_WIRE_LIMIT) return wires.map((wire) => [wire]);
  const bundles: ArrangedWire[][] = [];
  const open = new Map<string, ArrangedWire[]>();
  for (const each of wires) {
    const bundle = open.get(each.wire.colour) ?? [];
    if (bundle.length === 0) bundles.push(bundle);
    bundle.push(each);
    open.set(each.wire.colour, bundle.length < BUNDLE_WIRES ? bundle : []);
  }
  return bundles;
}

/** The wires, over the parts. No pointer ever meets them. */
export class WireLayer {
  private readonly all = svg('svg', { class: 'circuit-wires', 'aria-hidden': 'true' });
  private readonly marked = svg('svg', { class: 'circuit-wires is-marked', 'aria-hidden': 'true' });
  readonly elements = [this.all, this.marked];
  private markedWire: ArrangedWire | undefined;

  draw(wires: ArrangedWire[]): void {
    this.mark(undefined);
    this.all.replaceChildren(...bundlesOf(wires).map(bundleElement));
  }

  /** Brings one wire to the front, thicker. */
  mark(wire: ArrangedWire | undefined): void {
    if (wire === this.markedWire) return;
    this.markedWire = wire;
    this.marked.replaceChildren(...(wire ? [bundleElement([wire])] : []));
  }
}
