import { definePart } from '../api.js';
import { Diodes } from './diode.ts';
import { Glow } from './glow.ts';
import { colorText, rgb } from './pictures.ts';

export const rgbLed = definePart({
  type: 'wokwi-rgb-led',
  pins: ['R', 'COM', 'G', 'B'],
  looks: ['fps'],
  build(part) {
    const diodes = new Diodes(part);
    const [red, green, blue] = Object.entries({ red: 'R', green: 'G', blue: 'B' }).map(([name, pin]) => {
      const glow = diodes.addOnCommon('COM', pin, new Glow(part));
      const level = (): number => Math.round(255 * glow.brightness);
      part.state(name, level);
      return level;
    });
    part.state('color', () => colorText(rgb(red(), green(), blue())));
  },
});
