export interface CanvasListener {
  /** In the screen's own pixels. */
  onSize(width: number, height: number): void;
  onTheme(): void;
  onShown(isShown: boolean): void;
}

/** Tells of all that decides whether and how a canvas must be drawn, until the signal is aborted. */
export function watchCanvas(canvas: HTMLCanvasElement, listener: CanvasListener, signal: AbortSignal): void {
  const sizes = new ResizeObserver(([{ contentRect, devicePixelContentBoxSize }]) => {
    const [width, height] = [contentRect.width, contentRect.height].map((size) => size * devicePixelRatio);
    const exact = devicePixelContentBoxSize?.[0];
    // Where a browser only imitates another screen, it gives the pixels of the real one.
    if (exact && Math.abs(exact.inlineSize - width) <= 1) listener.onSize(exact.inlineSize, exact.blockSize);
    else listener.onSize(Math.round(width), Math.round(height));
  });
  try {
    sizes.observe(canvas, { box: 'device-pixel-content-box' });
  } catch {
    // Safari.
    sizes.observe(canvas);
  }
  const sightings = new IntersectionObserver((entries) =>
    listener.onShown(entries[entries.length - 1].isIntersecting),
  );
  sightings.observe(canvas);
  const scheme = matchMedia('(prefers-color-scheme: dark)');
  scheme.addEventListener('change', () => listener.onTheme(), { signal });
  signal.addEventListener('abort', () => {
    sizes.disconnect();
    sightings.disconnect();
  });
}
