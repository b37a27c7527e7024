/** Turns pointers, keys and a screen reader's clicks into presses, each of which is released. */

const PRESS_KEYS = [' ', 'Enter'];
/** A click that comes this soon after a pointer has lifted is that pointer's, and has been counted. */
const CLICK_FOLLOWS_MS = 500;

/** Something that is down for as long as any pointer or key holds it. */
export class Hold {
  private readonly holders = new Set<string>();

  /** One that `canLatch` stays down if Ctrl, Cmd or Shift is down as it is let go, until it is next pressed. */
  constructor(
    private readonly onChange: (isDown: boolean) => void,
    private readonly canLatch = false,
  ) {}

  /** Makes it the button's action. */
  attach(button: HTMLButtonElement): void {
    let liftedMs = Number.NEGATIVE_INFINITY;
    button.addEventListener('pointerdown', (event) => event.button === 0 && this.byPointer(event, button));
    button.addEventListener('pointerup', ({ timeStamp }) => {
      liftedMs = timeStamp;
    });
    button.addEventListener('click', ({ timeStamp }) => {
      if (timeStamp - liftedMs > CLICK_FOLLOWS_MS) this.grip('click')?.release();
      liftedMs = Number.NEGATIVE_INFINITY;
    });
    button.addEventListener(
      'keydown',
      (event) => PRESS_KEYS.includes(event.key) && this.byKey(event, button),
    );
    // Or Firefox would add a click.
    button.addEventListener('keyup', (event) => PRESS_KEYS.includes(event.key) && event.preventDefault());
    // A long touch is a long press.
    button.addEventListener('contextmenu', (event) => this.holders.size > 0 && event.preventDefault());
  }

  /** Holds it until the key comes up, or `focused` loses the focus. */
  byKey(down: KeyboardEvent, focused?: HTMLElement): void {
    down.preventDefault();
    down.stopPropagation();
    const { signal, release } = this.grip(`key ${down.code}`) ?? {};
    if (!release) return;
    // Shift can change `key` on the way, and a Mac tells of no other key's release while Cmd is down.
    const onUp = (up: KeyboardEvent): unknown =>
      up.code === down.code ? release(focused && up) : up.key === 'Meta' && release(up);
    window.addEventListener('keyup', onUp, { signal, capture: true });
    focused?.addEventListener('blur', () => release(), { signal });
  }

  private byPointer({ pointerId }: PointerEvent, button: HTMLElement): void {
    const { signal, release } = this.grip(`pointer ${pointerId}`) ?? {};
    if (!release) return;
    const onEnd = (event: PointerEvent): unknown =>
      event.pointerId === pointerId && release(event.type === 'pointerup' ? event : undefined);
    window.addEventListener('pointerup', onEnd, { signal, capture: true });
    window.addEventListener('pointercancel', onEnd, { signal, capture: true });
    button.addEventListener('pointerleave', onEnd, { signal });
  }

  /** Undefined if that holder has it already. The signal ends the listeners that wait for its release. */
  private grip(holder: string) {
    if (this.holders.has(holder)) return undefined;
    const listeners = new AbortController();
    const { signal } = listeners;
    const release = (keys?: KeyboardEvent | PointerEvent): void => {
      listeners.abort();
      this.holders.delete(holder);
      const latches = this.canLatch && (keys?.ctrlKey || keys?.metaKey || keys?.shiftKey);
      if (this.holders.size === 0 && !latches) this.onChange(false);
    };
    window.addEventListener('blur', () => release(), { signal });
    this.holders.add(holder);
    if (this.holders.size === 1) this.onChange(true);
    return { signal, release };
  }
}
