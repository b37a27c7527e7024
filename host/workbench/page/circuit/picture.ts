/** What every display's drawing needs: its picture on a canvas, and a name that has its text. */
import type { Picture } from '../../../board/plain-types.ts';
import type { PartFrame } from '../../board-calls.ts';

/** Returns a function that keeps the canvas at a picture's size and pixels. The same picture again costs nothing. */
export function picturePainter(canvas: HTMLCanvasElement): (picture: Picture | undefined) => void {
  let painted: Picture | undefined;
  return (picture) => {
    if (!picture || picture === painted) return;
    painted = picture;
    const { width, height, data } = picture;
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    const pixels = new Uint8ClampedArray(data.buffer as ArrayBuffer, data.byteOffset, data.length);
    canvas.getContext('2d')?.putImageData(new ImageData(pixels, width, height), 0, 0);
  };
}

/** Such as `Display lcd1: Hello world`. */
export function displayName(partId: string, part: PartFrame | undefined): string {
  const text = `${part?.states.text ?? ''}`.replace(/\s+/g, ' ').trim();
  return text ? `Display ${partId}: ${text}` : `Display ${partId}`;
}

/** Makes the element an image, and returns a function that keeps its name true. */
export function displayNamer(element: Element, partId: string): (part: PartFrame | undefined) => void {
  element.setAttribute('role', 'img');
  const rename = (part: PartFrame | undefined): void => {
    const name = displayName(partId, part);
    if (element.getAttribute('aria-label') !== name) element.setAttribute('aria-label', name);
  };
  rename(undefined);
  return rename;
}
