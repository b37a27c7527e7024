import { LedBarGraphElement } from '@wokwi/elements/dist/esm/led-bar-graph-element.js';
import { LEDElement } from '@wokwi/elements/dist/esm/led-element.js';
import { RGBLedElement } from '@wokwi/elements/dist/esm/rgb-led-element.js';
import { LABEL_CSS, type Painters } from './figure.ts';

/** An eye sees a dim light as far brighter than its share of the time. This is Wokwi's figure. */
const GAMMA = 2.8;
/** A wavering PWM reading must not draw a blurred glow again with every frame. */
const SHADES = 64;
const BAR_PALETTES = ['GYR', 'BCYR'];

const toTheEye = (share: number, gamma = GAMMA): number =>
  Math.ceil(Math.max(0, share) ** (1 / gamma) * SHADES) / SHADES;

export const LIGHTS: Painters = {
  'wokwi-led'(figure, looks) {
    const properties = {
      color: looks.colour('color', 'red'),
      lightColor: looks.colour('lightColor', ''),
      label: looks.text('label'),
      flip: looks.flag('flip'),
    };
    const led = figure.draw(new LEDElement(), properties, LABEL_CSS);
    const gamma = looks.number('gamma', GAMMA, 0.1, 10);
    figure.follow((sight) => {
      led.value = sight.number('on') > 0;
      led.brightness = toTheEye(sight.number('brightness'), gamma);
    });
    figure.describe((sight) => {
      const percent = Math.max(1, Math.round(100 * sight.number('brightness')));
      return led.value && percent < 100 ? `on, ${percent}%` : sight.onOrOff();
    });
  },

  'wokwi-rgb-led'(figure) {
    const led = figure.draw(new RGBLedElement());
    figure.follow((sight) => {
      [led.ledRed, led.ledGreen, led.ledBlue] = ['red', 'green', 'blue'].map((state) =>
        toTheEye(sight.number(state) / 255),
      );
    });
    figure.describe((sight) =>
      led.ledRed + led.ledGreen + led.ledBlue ? `on, ${sight.text('color')}` : 'off',
    );
  },

  'wokwi-led-bar-graph'(figure, looks) {
    const graph = figure.draw(new LedBarGraphElement(), {
      color: looks.choice('color', ['', ...BAR_PALETTES]) || looks.colour('color', 'red'),
      offColor: looks.colour('offColor', '#444'),
    });
    figure.watch(
      (sight) => sight.text('bars'),
      (bars) => {
        graph.values = [...bars].map(Number);
      },
    );
    figure.describe((sight) => `${sight.number('count')} of 10 bars lit`);
  },
};
