/** Where a diagram puts its parts and wires. A mistake here changes only a picture, so nothing is refused. */
import type { Diagram } from '../../../emulator/circuits.ts';
import type { DrawnWire, Layout, PinOfPart } from '../../board/layout.ts';
import type { JsonValue } from './json.ts';
import type { ListedPart } from './parts.ts';
import type { PinsById } from './wires.ts';

/** Pixels. Much further out, a browser no longer draws true. */
const FURTHEST = 100_000;

/** For a diagram that has been checked. */
export function layoutOf(
  parts: ListedPart[],
  list: JsonValue | undefined,
  pinsById: PinsById,
  connections: Diagram['wires'],
): Layout {
  const wires = (list?.children ?? []).map(drawnWire);
  const wiredPins = (id: string): string[] => [
    ...new Set(wires.flatMap(({ from, to }) => [from, to]).flatMap(([of, pin]) => (of === id ? pin : []))),
  ];
  return {
    parts: parts
      .toSorted((a, b) => a.index - b.index)
      .map(({ id, type, attributes, item }) => ({
        id,
        type,
        attributes: { ...attributes },
        left: numberIn(item, 'left'),
        top: numberIn(item, 'top'),
        rotate: numberIn(item, 'rotate'),
        isHidden: numberIn(item, 'hide') !== 0,
        isSimulated: pinsById.get(id) !== undefined,
        pins: pinsById.get(id)?.names ?? wiredPins(id),
      })),
    wires: wires.filter(({ from, to }) => pinsById.has(from[0]) && pinsById.has(to[0])),
    connections: connections.map(([from, to]) => [[...from], [...to]]),
  };
}

function numberIn(item: JsonValue, name: string): number {
  const value = Number(item.children.find(({ key }) => key.toLowerCase() === name)?.text);
  return Number.isFinite(value) ? Math.max(-FURTHEST, Math.min(FURTHEST, value)) : 0;
}

function drawnWire({ children: [from, to, colour, route] }: JsonValue): DrawnWire {
  return {
    from: endOf(from),
    to: endOf(to),
    colour: colour?.text?.trim() ?? 'green',
    route: (route?.children ?? []).flatMap(({ text }) => text?.trim() ?? []),
  };
}

function endOf({ text = '' }: JsonValue): PinOfPart {
  const colon = text.indexOf(':');
  return [text.slice(0, colon).trim(), text.slice(colon + 1).trim()];
}
