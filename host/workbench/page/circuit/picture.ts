import type { Picture } from '../../../board/plain-types.ts';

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
