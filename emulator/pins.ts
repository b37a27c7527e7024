import {
  ADCMuxInputType,
  AVRADC,
  AVRIOPort,
  adcConfig,
  PinState,
  portBConfig,
  portCConfig,
  portDConfig,
} from 'avr8js';
import type { Core } from './core.ts';
import { correctAdc, correctPinChange, latchMaskedEdge } from './errata.ts';
import type { Noise } from './noise.ts';

/** Pins are numbered as on the Uno's headers: 0 to 13, then A0 to A5 as 14 to 19. */
export const PIN_COUNT = 20;
export const FIRST_ANALOG_PIN = 14;
export const SUPPLY_VOLTS = 5;

const RX_PIN = 0;
const FLOATING_VOLTS = 1.5;
const FLOATING_SWING_VOLTS = 0.3;

const PORTS = [
  { config: portDConfig, firstPin: 0, width: 8 },
  { config: portBConfig, firstPin: 8, width: 6 },
  { config: portCConfig, firstPin: FIRST_ANALOG_PIN, width: 6 },
];

/** The Uno's headers. What is connected to them outlives a reset of the chip. */
export class Pins {
  onChange: (pin: number, high: boolean) => void = () => {};

  private readonly appliedVolts = new Array<number | undefined>(PIN_COUNT).fill(undefined);
  private readonly reported = new Array<boolean>(PIN_COUNT).fill(false);
  private cpu: Core | undefined = undefined;
  private wiring: { port: AVRIOPort; bit: number }[] = [];

  constructor(private readonly noise: Noise) {
    // The USB bridge holds RX high between bytes.
    this.appliedVolts[RX_PIN] = SUPPLY_VOLTS;
  }

  /** Wires the headers to a chip that has just been reset. */
  connect(cpu: Core): void {
    this.cpu = cpu;
    this.wiring = PORTS.flatMap(({ config, firstPin, width }) => {
      const port = new AVRIOPort(cpu, config);
      let directions = 0;
      port.addListener((levels, oldLevels) => {
        const changed = (levels ^ oldLevels) | (cpu.data[config.DDR] ^ directions);
        directions = cpu.data[config.DDR];
        for (let bit = 0; bit < width; bit++) if (changed & (1 << bit)) this.settle(firstPin + bit);
      });
      return Array.from({ length: width }, (_, bit) => ({ port, bit }));
    });
    correctPinChange(cpu);
    for (let pin = 0; pin < PIN_COUNT; pin++) this.settle(pin);
    this.connectAdc(cpu);
  }

  isHigh(pin: number): boolean {
    return (this.volts(pin) ?? 0) >= SUPPLY_VOLTS / 2;
  }

  /** Applies a voltage from outside; undefined leaves the pin floating. */
  apply(pin: number, volts: number | undefined): void {
    this.appliedVolts[pin] = volts;
    this.settle(pin);
  }

  /** An output wins over what is applied, and that over the pull-up. Undefined is floating. */
  private volts(pin: number): number | undefined {
    const { port, bit } = this.wiring[pin];
    const state = port.pinState(bit);
    if (state === PinState.High) return SUPPLY_VOLTS;
    if (state === PinState.Low) return 0;
    return this.appliedVolts[pin] ?? (state === PinState.InputPullUp ? SUPPLY_VOLTS : undefined);
  }

  private settle(pin: number): void {
    const { port, bit } = this.wiring[pin];
    const high = this.isHigh(pin);
    port.setPin(bit, high);
    if (high === this.reported[pin]) return;
    this.reported[pin] = high;
    if (this.cpu) latchMaskedEdge(this.cpu, pin, high);
    this.onChange(pin, high);
  }

  private connectAdc(cpu: Core): void {
    const adc = new AVRADC(cpu, adcConfig);
    const convert = adc.onADCRead;
    adc.onADCRead = (input) => {
      if (input.type === ADCMuxInputType.SingleEnded) {
        const pin = FIRST_ANALOG_PIN + input.channel;
        const volts = pin < PIN_COUNT ? this.volts(pin) : undefined;
        adc.channelValues[input.channel] =
          volts ?? FLOATING_VOLTS + (this.noise() - 0.5) * FLOATING_SWING_VOLTS;
      }
      convert(input);
    };
    correctAdc(cpu, adc);
  }
}
