import type { Picture } from '../../../board/plain-types.ts';
import { picturePainter } from '../circuit/picture.ts';
import { type Box, create, type Figure } from './figure.ts';

/** Shows the part's picture in a box, after `adapt` if there is one. */
export function addScreen(
  figure: Figure,
  box: Box,
  adapt = (picture: Picture) => picture,
): HTMLCanvasElement {
  const canvas = figure.overlay(create('canvas', 'figure-screen'), box);
  const paint = picturePainter(canvas);
  figure.watch(
    ({ picture }) => picture,
    (picture) => paint(picture && adapt(picture)),
  );
  return canvas;
}
