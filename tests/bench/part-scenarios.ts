/** The steps that check what each part shows. What they expect is worked out here, from the sketches' sources. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';

function oledPicture(frame: number) {
  const picture = new PNG({ width: 128, height: 64 });
  const isWithin16 = (place: number, start: number) => place >= start && place < start + 16;
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      const isInSquare = isWithin16(x, frame % 112) && isWithin16(y, frame % 14);
      const level = isInSquare || y === 30 || y === 32 + ((x + frame) % 32) ? 255 : 0;
      picture.data.set([level, level, level, 255], (y * picture.width + x) * 4);
    }
  }
  return PNG.sync.write(picture);
}

function hueColor(hue: number) {
  const rising = (hue % 86) * 3;
  const falling = 255 - rising;
  const thirds = [
    [falling, rising, 0],
    [0, falling, rising],
    [rising, 0, falling],
  ];
  return `#${Buffer.from(thirds[Math.floor(hue / 86)]).toString('hex')}`;
}

const expectState = (id: string, state: string, value) => ({
  'expect-state': { 'part-id': id, state, value },
});

/** Each takes the step that waits for the sketch's last line, and the folder that the scenario will be in. */
export const PART_STEPS = {
  oled(finish, folder: string) {
    writeFileSync(join(folder, 'last.png'), oledPicture(1000));
    return [finish, { 'take-screenshot': { 'part-id': 'oled', 'compare-with': 'last.png' } }];
  },
  pixels(finish) {
    const lastFrame = Array.from({ length: 300 }, (_, pixel) => hueColor((pixel + 1999) % 256));
    return [finish, expectState('strip', 'pixels', lastFrame)];
  },
  digits(finish) {
    // Each number is read in the middle of its half second.
    const counts = Array.from({ length: 40 }, (_, count) => [
      { delay: count === 0 ? '250ms' : '500ms' },
      expectState('display', 'text', String(1234 + count)),
    ]);
    return [...counts.flat(), finish];
  },
  tft(finish, folder: string) {
    const green = new PNG({ width: 240, height: 320 });
    // Green has six bits.
    green.data.fill(Buffer.of(0, 0xfc, 0, 0xff));
    writeFileSync(join(folder, 'last.png'), PNG.sync.write(green));
    return [finish, { 'take-screenshot': { 'part-id': 'tft', 'compare-with': 'last.png' } }];
  },
};
