import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { drawPlot, SERIES_COLOURS, type Surface } from './draw-plot.ts';
import { Plot } from './plot.ts';
import type { Transcript } from './transcript.ts';

export function PlotterPanel({ transcript }: { transcript: Transcript }): JSX.Element {
  const section = useRef<HTMLElement>(null);
  const [{ plot }, show] = useState(() => ({ plot: new Plot() }));
  // Once it has opened it stays open, or the page would jump at each restart and all through a drag back in time.
  const isOpen = useRef(false);
  isOpen.current ||= plot.lines > 0;

  useLayoutEffect(() => {
    const reader = transcript.reader();
    let current = new Plot();
    let isOnScreen = false;
    const catchUp = (): void => {
      if (!isOnScreen) return;
      const linesBefore = current.lines;
      const { replaces, text } = reader.read();
      if (replaces) current = new Plot(transcript.opening);
      current.take(text);
      if (replaces || current.lines !== linesBefore) show({ plot: current });
    };
    const sightings = new IntersectionObserver((entries) => {
      isOnScreen = entries[entries.length - 1].isIntersecting;
      catchUp();
    });
    if (section.current) sightings.observe(section.current);
    const stopListening = transcript.onChange(catchUp);
    return () => {
      sightings.disconnect();
      stopListening();
    };
  }, [transcript]);

  return (
    <section ref={section} class="plotter card" aria-label="Serial plotter">
      <h2>Serial plotter</h2>
      {plot.lines === 0 ? (
        <p class="aside">
          Print lines such as <code>512</code> or <code>low:3 high:8</code> to plot them.
        </p>
      ) : (
        <ul class="plotter-legend">
          {plot.series.map(({ slot, label, points }) => (
            <li key={slot} style={{ '--colour': SERIES_COLOURS[slot] }}>
              {label} <b>{points[points.length - 1].value}</b>
            </li>
          ))}
        </ul>
      )}
      {isOpen.current && <Chart plot={plot} lines={plot.lines} />}
    </section>
  );
}

function Chart({ plot, lines }: { plot: Plot; lines: number }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [surface, setSurface] = useState<Surface | undefined>(undefined);

  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const measure = (): void =>
      setSurface({
        widthPx: element.clientWidth,
        heightPx: element.clientHeight,
        ink: getComputedStyle(element).color,
      });
    const resizes = new ResizeObserver(measure);
    const theme = matchMedia('(prefers-color-scheme: dark)');
    resizes.observe(element);
    theme.addEventListener('change', measure);
    return () => {
      resizes.disconnect();
      theme.removeEventListener('change', measure);
    };
  }, []);
  useLayoutEffect(() => {
    if (canvas.current && surface) drawPlot(canvas.current, plot, surface);
  }, [plot, lines, surface]);

  const labels = plot.series.map(({ label }) => label).join(', ');
  return <canvas ref={canvas} role="img" aria-label={`Plot of ${labels || 'nothing yet'}`} />;
}
