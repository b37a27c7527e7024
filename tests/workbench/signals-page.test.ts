import { describe, expect, test } from 'vitest';
import { axisOf } from '../../host/workbench/page/signals/axis.ts';
import { Scope } from '../../host/workbench/page/signals/scope.ts';
import { View } from '../../host/workbench/page/signals/view.ts';
import { describeReading } from '../../host/workbench/page/signals/wording.ts';

const at = (timeMs) => ({ timeMs, earliestMs: Math.max(0, timeMs - 60_000) });

describe('a view', () => {
  test('grows from the left, scrolls, stays where it is panned, and follows again at the end', () => {
    const view = new View();
    expect([view.fromMs(at(1000)), view.fromMs(at(20_000))]).toEqual([0, 15_000]);
    view.pan(-1, at(20_000));
    expect([view.fromMs(at(30_000)), view.fromMs(at(90_000))]).toEqual([10_000, 30_000]);
    view.pan(3, at(30_000));
    expect(view.fromMs(at(40_000))).toBe(35_000);
  });

  test('zooms by round steps from a minute to 16 cycles, round a place that stays', () => {
    const view = Object.assign(new View(), { tickMs: 1 / 16_000 });
    const spans = [];
    while (view.canZoomOut) view.zoom(view.nextSpanMs('out'), undefined, at(60_000));
    for (; view.canZoomIn; view.zoom(view.nextSpanMs('in'), 0.25, at(60_000))) spans.push(view.spanMs);
    expect(spans.slice(0, 6)).toEqual([60_000, 50_000, 20_000, 10_000, 5000, 2000]);
    expect(view.spanMs).toBeCloseTo(0.001, 9);
    expect(view.timeAt(0.25, at(60_000))).toBeCloseTo(15_000, 6);
  });
});

test.each([
  [0, 5000, undefined, '0 s,1 s,2 s,3 s,4 s,5 s'],
  [10, 20, undefined, '10 ms,15 ms,20 ms,25 ms,30 ms'],
  [12_340, 30, undefined, '12.34 s,12.35 s,12.36 s,12.37 s'],
  [12_345.61, 0.1, '12.345 s', '+620 µs,+640 µs,+660 µs,+680 µs,+700 µs'],
  [12_345.6781, 0.001, '12.345678 s', '+200 ns,+400 ns,+600 ns,+800 ns,+1000 ns'],
])('the axis from %f ms, over %f', (fromMs, spanMs, origin, labels) => {
  const axis = axisOf(fromMs, spanMs, 5);
  expect([axis.origin, axis.marks.map(({ label }) => label).join()]).toEqual([origin, labels]);
});

test.each([
  [{ level: 'unknown' }, 'not recorded'],
  [{ level: 'low', widthMs: 999.9999 }, 'low for at least 1 s'],
  [
    { level: 'high', widthMs: 1 / 16_000, isWhole: true, cycle: { periodMs: 3 / 16_000, duty: 1 / 3 } },
    'high for 62.5 ns, period 187.5 ns, 5.3333 MHz, duty 33.33%',
  ],
])('a reading of %j', (reading, text) => {
  expect(describeReading('D9', { timeMs: 1234.5678, ...reading }, 0.1)).toBe(`D9 at 1.2346 s: ${text}`);
});

describe('a scope', () => {
  const settle = () => new Promise(setImmediate);

  /** Its traces wait to be answered. */
  function fakeBench() {
    const signals = [{ id: 'D9', name: 'D9', wiredTo: '', isSuggested: false }];
    const bench = {
      frame: { life: 1, ...at(20_000) },
      traces: [],
      choices: undefined,
      listener: undefined,
      onFrame(listener) {
        bench.listener = listener;
      },
      async ask(name, argument) {
        if (name === 'listSignals') return { signals, tickMs: 1 };
        if (name === 'chooseSignals') bench.choices = argument;
        else return new Promise((resolve) => bench.traces.push({ ...argument, resolve }));
      },
      show(change) {
        bench.frame = { ...bench.frame, ...change };
        bench.listener(bench.frame);
      },
      answer() {
        bench.traces.at(-1).resolve({ lanes: new Map(), tooBusy: [], isFilling: false });
        return settle();
      },
    };
    return bench;
  }

  test('asks one thing at a time, and nothing out of sight or at rest', async () => {
    const bench = fakeBench();
    const scope = new Scope(bench);
    scope.attach(bench);
    await settle();
    bench.show(at(21_000));
    expect(bench.traces).toEqual([]);
    scope.screen = { columns: 100, paint() {} };
    for (const timeMs of [22_000, 23_000, 24_000]) bench.show(at(timeMs));
    await bench.answer();
    await bench.answer();
    expect(bench.traces.map(({ fromMs }) => fromMs)).toEqual([17_000, 19_000]);
  });

  test('follows the slider, and takes its choices to a new bench though the old one never answers', async () => {
    const [old, rebuilt] = [fakeBench(), fakeBench()];
    const scope = new Scope(old);
    scope.screen = { columns: 100, paint() {} };
    scope.attach(old);
    scope.choose('D9', true);
    scope.pan(-1);
    old.show({ isPaused: true, ...at(21_000) });
    expect(scope.view.isFollowing).toBe(false);
    old.show(at(20_500));
    expect(scope.view.isFollowing).toBe(true);
    scope.attach(rebuilt);
    await settle();
    expect([rebuilt.choices, rebuilt.traces.length]).toEqual([new Map([['D9', true]]), 1]);
  });
});
