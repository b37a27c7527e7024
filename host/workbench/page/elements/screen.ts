import type { Picture } from '../../../board/plain-types.ts';
import { type Box, create, type Figure } from './figure.ts';

/** Shows the part's picture in a box, after `adapt` if there is one. */
export function addScreen(figure: Figure, box: Box, adapt = imageOf): HTMLCanvasElement {
  const canvas = figure.overlay(create('canvas', 'figure-screen'), box);
  const context = canvas.getContext('2d');
  figure.watch(
    ({ picture }) => picture,
    (picture) => {
      if (!picture) return;
      const image = adapt(picture);
      if (canvas.width !== image.width) canvas.width = image.width;
      if (canvas.height !== image.height) canvas.height = image.height;
      context?.putImageData(image, 0, 0);
    },
  );
  return canvas;
}

export function imageOf({ width, height, data }: Picture): ImageData {
  const bytes = new Uint8ClampedArray(data.buffer as ArrayBuffer, data.byteOffset, data.length);
  return new ImageData(bytes, width, height);
}
