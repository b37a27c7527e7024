/** How a light that goes on and off looks to the eye. It is worked out from the times of its edges, with no alarm. */
import type { Part } from '../api.js';

/** Slower than 40 Hz is blinking, and the eye follows it. */
const BLINK_PERIOD_US = 25_000;
/** Fewer flashes in a row are taken for separate writes to the pin. */
const CYCLES_OF_PWM = 3;
/** Brightness is measured over whole cycles that last at least this long together. */
const SAMPLE_US = 10_000;
/** PWM has stopped once its next edge is this many periods late. */
const PERIODS_OF_WAITING = 1.5;

interface Sample {
  us: number;
  litUs: number;
  longestPeriodUs: number;
}

export class Glow {
  private readonly seen;

  constructor(
    private readonly part: Part,
    private readonly blinkPeriodUs = BLINK_PERIOD_US,
  ) {
    const emptySample = (): Sample => ({ us: 0, litUs: 0, longestPeriodUs: 0 });
    this.seen = part.memory({
      lit: false,
      roseAtUs: -2 * blinkPeriodUs,
      changedAtUs: 0,
      cycles: 0,
      sample: emptySample(),
      lastSample: emptySample(),
    });
  }

  /** At this very moment. */
  get isLit(): boolean {
    return this.seen.lit;
  }

  /** How long it has been lit, or dark. */
  get steadyUs(): number {
    return this.part.nowUs - this.seen.changedAtUs;
  }

  /** Whether it is being switched too fast for the eye, as by PWM or multiplexing. */
  get isPulsed(): boolean {
    const { cycles, sample, lastSample } = this.seen;
    const periodUs = Math.max(sample.longestPeriodUs, lastSample.longestPeriodUs);
    return cycles >= CYCLES_OF_PWM && this.steadyUs <= PERIODS_OF_WAITING * periodUs;
  }

  /** The share of the time that it is lit while it is pulsed, and otherwise 0 or 1 from the moment that it is switched. */
  get brightness(): number {
    const { lit, sample, lastSample } = this.seen;
    if (!this.isPulsed) return Number(lit);
    const { litUs, us } = lastSample.us > 0 ? lastSample : sample;
    return litUs / us;
  }

  set(lit: boolean): void {
    const { seen } = this;
    if (lit === seen.lit) return;
    const { nowUs } = this.part;
    if (lit) {
      this.countCycle(nowUs - seen.roseAtUs, seen.changedAtUs - seen.roseAtUs);
      seen.roseAtUs = nowUs;
    } else if (nowUs - seen.roseAtUs > this.blinkPeriodUs) {
      this.forget();
    }
    seen.lit = lit;
    seen.changedAtUs = nowUs;
  }

  private countCycle(periodUs: number, litUs: number): void {
    const { sample, lastSample } = this.seen;
    if (periodUs > this.blinkPeriodUs) {
      this.forget();
    } else if (periodUs > 0) {
      this.seen.cycles++;
      sample.us += periodUs;
      sample.litUs += litUs;
      sample.longestPeriodUs = Math.max(sample.longestPeriodUs, periodUs);
      if (sample.us < SAMPLE_US) return;
      lastSample.us = sample.us;
      lastSample.litUs = sample.litUs;
      lastSample.longestPeriodUs = sample.longestPeriodUs;
      empty(sample);
    }
  }

  private forget(): void {
    this.seen.cycles = 0;
    empty(this.seen.sample);
    empty(this.seen.lastSample);
  }
}

function empty(sample: Sample): void {
  sample.us = 0;
  sample.litUs = 0;
  sample.longestPeriodUs = 0;
}
