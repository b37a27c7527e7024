/** When a bare LED is lit. It draws no current here, so it changes no voltage. */
import type { Part, Pin } from '../api.js';

/** A red one's, which is the lowest. */
const FORWARD_VOLTS = 1.6;
/** Less than this is a wire or a switch. */
const LEAST_RESISTOR_OHMS = 10;
/** The chip's pull-ups have 20 to 50 kΩ, and give a glimmer that only shows in the dark. */
const GLIMMER_OHMS = 20_000;

export interface Light {
  set(lit: boolean): void;
}

interface Diode {
  anode: Pin;
  cathode: Pin;
  light: Light;
}

/** A part's LEDs. A pin that several share has one listener, and is read once for them all. */
export class Diodes {
  private readonly byPin = new Map<Pin, Diode[]>();

  constructor(private readonly part: Part) {}

  /** Makes a light follow the LED between two pins, and returns it. */
  add<Kind extends Light>(anode: Pin, cathode: Pin, light: Kind): Kind {
    const diode = { anode, cathode, light };
    this.part.onPowerUp(() => this.follow(anode, [diode]));
    this.at(anode).push(diode);
    this.at(cathode).push(diode);
    return light;
  }

  /** As `add`, for LEDs that share a pin. The attribute `common` says which of their ends that is. */
  addOnCommon<Kind extends Light>(common: string, own: string, light: Kind): Kind {
    const { part } = this;
    const isCommonAnode = part.text('common', 'anode', ['anode', 'cathode']) === 'anode';
    const [anode, cathode] = isCommonAnode ? [common, own] : [own, common];
    return this.add(part.pin(anode), part.pin(cathode), light);
  }

  private at(pin: Pin): Diode[] {
    const known = this.byPin.get(pin);
    if (known) return known;
    const diodes: Diode[] = [];
    this.byPin.set(pin, diodes);
    pin.onChange(() => this.follow(pin, diodes));
    return diodes;
  }

  private follow(pin: Pin, diodes: Diode[]): void {
    const volts = pin.volts ?? Number.NaN;
    for (let i = 0; i < diodes.length; i++) {
      const { anode, cathode, light } = diodes[i];
      const across =
        anode === pin ? volts - (cathode.volts ?? Number.NaN) : (anode.volts ?? Number.NaN) - volts;
      light.set(across >= FORWARD_VOLTS && this.isBright(anode.sourceOhms + cathode.sourceOhms));
    }
  }

  private isBright(ohms: number): boolean {
    if (ohms < LEAST_RESISTOR_OHMS)
      this.part.warn(
        'no-resistor',
        'is lit with no resistor in series. That can burn out a real LED, or the pin.',
      );
    return ohms < GLIMMER_OHMS;
  }
}
