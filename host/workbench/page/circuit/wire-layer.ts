import type { ArrangedWire } from './arrangement.ts';
import { safeColour } from './colour.ts';
import { pathOf } from './wire-route.ts';

function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** An edge in a shade of its own keeps a wire of any colour clear of any background, and of the wires that it crosses. */
function wireElement({ wire, points }: ArrangedWire): SVGGElement {
  const line = pathOf(points);
  const ends = [points[0], points[points.length - 1]].map((end) => `${pathOf([end])}h0`).join('');
  const group = svg('g', {});
  group.style.setProperty('--wire', safeColour(wire.colour, 'green'));
  group.append(
    svg('path', { class: 'wire-edge', d: line }),
    svg('path', { class: 'wire-ends', d: ends }),
    svg('path', { class: 'wire-core', d: line }),
  );
  return group;
}

/** The wires, over the parts. No pointer ever meets it. */
export class WireLayer {
  readonly element = svg('svg', { class: 'circuit-wires', 'aria-hidden': 'true' });
  private readonly marked = svg('g', { class: 'is-marked' });
  private markedWire: ArrangedWire | undefined;

  draw(wires: ArrangedWire[]): void {
    this.mark(undefined);
    this.element.replaceChildren(...wires.map(wireElement), this.marked);
  }

  /** Brings one wire to the front, thicker. */
  mark(wire: ArrangedWire | undefined): void {
    if (wire === this.markedWire) return;
    this.markedWire = wire;
    this.marked.replaceChildren(...(wire ? [wireElement(wire)] : []));
  }
}
