import { cutIntoBlocks } from './blocks.ts';
import type { Transcript, TranscriptReader } from './transcript.ts';

/** 2,000 short lines. */
const KEPT_BLOCKS = 50;
/** While somebody reads or selects, nothing is taken away. At this many, nothing is added either. */
const HELD_BLOCKS = 100;
/** Of the blocks that come at once, all but these last ones are laid out only if somebody scrolls to them. */
const EAGER_BLOCKS = 3;
const END_SLACK_PX = 2;

/** Fills the monitor's log. It only ever appends to a text, so that a selection survives. */
export class LogView {
  private readonly reader: TranscriptReader;
  private readonly closing = new AbortController();
  /** The last block's. */
  private openText = new Text();
  private isScrolledUp = false;
  private lastTopPx = 0;
  private request: number | undefined;

  constructor(
    private readonly log: HTMLElement,
    transcript: Transcript,
    /** Told whether the log has stopped following the end. */
    private readonly onHold: (isHeld: boolean) => void,
  ) {
    const { signal } = this.closing;
    this.reader = transcript.reader();
    const resizes = new ResizeObserver(() => this.drawSoon());
    resizes.observe(log);
    signal.addEventListener('abort', () => resizes.disconnect());
    signal.addEventListener(
      'abort',
      transcript.onChange(() => this.drawSoon()),
    );
    log.addEventListener('scroll', () => this.noteScroll(), { signal });
    document.addEventListener('selectionchange', () => this.drawSoon(), { signal });
  }

  followEnd(): void {
    if (this.hasSelection) getSelection()?.removeAllRanges();
    this.isScrolledUp = false;
    this.drawSoon();
  }

  close(): void {
    this.closing.abort();
    if (this.request !== undefined) cancelAnimationFrame(this.request);
  }

  private get hasSelection(): boolean {
    const selection = getSelection();
    if (!selection?.rangeCount) return false;
    const range = selection.getRangeAt(0);
    return !range.collapsed && this.log.contains(range.commonAncestorContainer);
  }

  private noteScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.log;
    const wasScrolledUp = this.isScrolledUp;
    if (scrollHeight - clientHeight - scrollTop < END_SLACK_PX) this.isScrolledUp = false;
    else if (scrollTop < this.lastTopPx) this.isScrolledUp = true;
    if (this.isScrolledUp !== wasScrolledUp) this.drawSoon();
  }

  /** Scrolling needs a layout, and just before a paint that is one that the browser would make anyway. */
  private drawSoon(): void {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      this.draw();
    });
  }

  private draw(): void {
    const { log, reader } = this;
    if (reader.isReplaced()) this.isScrolledUp = false;
    const isHeld = !reader.isReplaced() && (this.isScrolledUp || this.hasSelection);
    this.onHold(isHeld);
    if (isHeld && log.childElementCount >= HELD_BLOCKS) return;
    const { replaces, text } = reader.read();
    if (replaces && !isHeld) {
      this.openText = new Text();
      log.replaceChildren(blockOf(this.openText));
    }
    if (text) this.append(replaces && isHeld ? `\n…\n${text}` : text);
    if (isHeld) return;
    while (log.childElementCount > KEPT_BLOCKS) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
    this.lastTopPx = log.scrollTop;
  }

  private append(text: string): void {
    const [first, ...others] = cutIntoBlocks(this.openText.data + text);
    this.openText.appendData(first.slice(this.openText.length));
    for (const [index, piece] of others.slice(-KEPT_BLOCKS).entries()) {
      this.openText = new Text(piece);
      const block = this.log.appendChild(blockOf(this.openText));
      if (index < Math.min(others.length, KEPT_BLOCKS) - EAGER_BLOCKS) block.className = 'unread';
    }
  }
}

function blockOf(text: Text): HTMLElement {
  const block = document.createElement('div');
  block.append(text);
  return block;
}
