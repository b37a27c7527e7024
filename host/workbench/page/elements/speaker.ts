const LOUDEST = 0.04;
/** A square wave's highest harmonics are only harsh. */
const CUT_OFF_HZ = 5000;
/** The time constant of every change in loudness: a step would click. */
const FADE_S = 0.004;
/** Long enough for any fade to end. */
const FADED_MS = 100;

export interface Tone {
  /** 0 for silence. */
  hertz: number;
  /** From 0 to 1. */
  volume: number;
}

interface Voice extends Tone {
  oscillator: OscillatorNode;
  gain: GainNode;
}

/** Plays steady tones. It must be made in answer to a click, or a browser keeps it silent. */
export class Speaker {
  private readonly context = new AudioContext();
  private readonly filter = new BiquadFilterNode(this.context, { frequency: CUT_OFF_HZ });
  private readonly voices: Voice[] = [];
  private isResting = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    this.filter.connect(this.context.destination);
  }

  /** These tones, in place of the last. */
  play(tones: Tone[]): void {
    if (this.isResting) {
      this.isResting = false;
      clearTimeout(this.timer);
      void this.context.resume();
    }
    while (this.voices.length < tones.length) this.voices.push(this.newVoice());
    for (const [index, voice] of this.voices.entries()) this.tune(voice, tones[index]);
  }

  /** Falls silent, and then uses no CPU until it next plays. */
  rest(): void {
    if (!this.isResting) this.fadeOut(() => this.context.suspend());
  }

  close(): void {
    this.fadeOut(() => this.context.close());
  }

  private fadeOut(then: () => Promise<void>): void {
    this.isResting = true;
    for (const voice of this.voices) this.tune(voice, undefined);
    clearTimeout(this.timer);
    this.timer = setTimeout(then, FADED_MS);
  }

  private tune(voice: Voice, tone: Tone | undefined): void {
    const { currentTime, sampleRate } = this.context;
    const isHeard = tone !== undefined && tone.hertz > 0 && tone.hertz < sampleRate / 2;
    // A note keeps its pitch as it fades.
    const { hertz, volume } = isHeard ? tone : { hertz: voice.hertz, volume: 0 };
    if (hertz !== voice.hertz) voice.oscillator.frequency.setValueAtTime(hertz, currentTime);
    if (volume !== voice.volume) voice.gain.gain.setTargetAtTime(volume * LOUDEST, currentTime, FADE_S);
    Object.assign(voice, { hertz, volume });
  }

  private newVoice(): Voice {
    const oscillator = new OscillatorNode(this.context, { type: 'square' });
    const gain = new GainNode(this.context, { gain: 0 });
    oscillator.connect(gain).connect(this.filter);
    oscillator.start();
    return { oscillator, gain, hertz: 0, volume: 0 };
  }
}
