/**
 * What the eye makes of digits that are lit in turn. Time is cut into glances, and a digit shows the segments that
 * flashed in two glances running: so nobody reads half of one character with half of the next.
 */
import type { Part } from '../api.js';
import type { Light } from './diode.ts';
import { Glow } from './glow.ts';

const GLANCE_US = 25_000;
/** A scan this slow flickers badly, but can still be read. */
const SLOWEST_SCAN_US = 2 * GLANCE_US;
/** A digit that is different at so many glances running is a blur of its last two. */
const GLANCES_OF_BLUR = 4;
/** While firmware moves to the next digit, wrong segments flash. Such a ghost is both brief, and faint beside the rest. */
const LONGEST_GHOST_US = 400;
const GHOST_SHARE = 0.2;

const isReadable = ({ changes }: { changes: number }): boolean => changes === 0 || changes >= GLANCES_OF_BLUR;

export class Persistence {
  /** By digit, then by bit. */
  private readonly glows: Glow[][];
  private readonly eye;

  constructor(
    private readonly part: Part,
    digits: number,
    /** Whether it is made to be scanned. Then even the first flashes are not read as text. */
    private readonly isMultiplexed: boolean,
  ) {
    this.glows = Array.from({ length: digits }, () => []);
    this.eye = part.memory({
      glanceEndUs: GLANCE_US,
      longestFlashUs: 0,
      lastLongestFlashUs: 0,
      changes: 0,
      digits: this.glows.map(() => ({ flashed: 0, lastFlashed: 0, changes: 0, shown: 0 })),
    });
  }

  /** Each digit's segments, as bits. A display that is not being scanned shows just what is lit. */
  get patterns(): number[] {
    const isScanned = (glow: Glow): boolean =>
      glow.isPulsed || (this.isMultiplexed && glow.steadyUs < GLANCE_US);
    if (this.glows.flat().some(isScanned)) return this.eye.digits.map(({ shown }) => shown);
    return this.glows.map((glows) =>
      glows.reduce((bits, { isLit }, bit) => bits | (Number(isLit) << bit), 0),
    );
  }

  /** Adds the next segment of a digit. */
  addSegment(digit: number): Light {
    const glow = new Glow(this.part, SLOWEST_SCAN_US);
    const bit = this.glows[digit].push(glow) - 1;
    return {
      set: (lit) => {
        if (lit === glow.isLit) return;
        if (this.part.nowUs >= this.eye.glanceEndUs) this.catchUp();
        if (!lit) this.seeFlash(digit, bit, glow.steadyUs);
        glow.set(lit);
      },
    };
  }

  private seeFlash(digit: number, bit: number, us: number): void {
    const { eye } = this;
    eye.longestFlashUs = Math.max(eye.longestFlashUs, us);
    const longestUs = Math.max(eye.longestFlashUs, eye.lastLongestFlashUs);
    if (us > Math.min(LONGEST_GHOST_US, GHOST_SHARE * longestUs)) eye.digits[digit].flashed |= 1 << bit;
  }

  /** Ends the glances that have passed since a segment last changed. After three, more would all be the same. */
  private catchUp(): void {
    const { eye } = this;
    const passed = Math.floor((this.part.nowUs - eye.glanceEndUs) / GLANCE_US) + 1;
    for (let glance = 0; glance < Math.min(passed, 3); glance++) this.endGlance();
    eye.glanceEndUs += passed * GLANCE_US;
  }

  private endGlance(): void {
    const { eye } = this;
    for (const [index, digit] of eye.digits.entries()) {
      for (const [bit, glow] of this.glows[index].entries())
        if (glow.isLit) this.seeFlash(index, bit, glow.steadyUs);
      digit.changes = digit.flashed === digit.lastFlashed ? 0 : digit.changes + 1;
    }
    // The digits change together, or 09 would pass through 19 on its way to 10.
    eye.changes = eye.digits.some(({ changes }) => changes > 0) ? eye.changes + 1 : 0;
    for (const digit of eye.digits) {
      if (isReadable(eye) && isReadable(digit)) digit.shown = digit.flashed | digit.lastFlashed;
      digit.lastFlashed = digit.flashed;
      digit.flashed = 0;
    }
    eye.lastLongestFlashUs = eye.longestFlashUs;
    eye.longestFlashUs = 0;
  }
}
