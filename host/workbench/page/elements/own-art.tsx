import { type ComponentChildren, render } from 'preact';
import type { PinPlace } from '../circuit/drawing.ts';
import type { Art } from './figure.ts';

/** For a part that has no element of its shape. Its size and its pins' places are Wokwi's, so that wires meet it. */
export function ownArt(width: number, height: number, pinInfo: PinPlace[], shapes: ComponentChildren): Art {
  const art = Object.assign(document.createElement('div'), { pinInfo });
  render(
    <svg width={width} height={height} aria-hidden="true">
      {shapes}
    </svg>,
    art,
  );
  return art;
}
