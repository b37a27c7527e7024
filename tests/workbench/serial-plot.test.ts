import fc from 'fast-check';
import { expect, test } from 'vitest';
import { axisTicks } from '../../host/workbench/page/serial/axis.ts';
import { PLOT_WIDTH, Plot, SERIES_LIMIT } from '../../host/workbench/page/serial/plot.ts';

function plotted(text: string, opening = '') {
  const plot = new Plot(opening);
  for (const character of text) plot.take(character);
  return Object.fromEntries(
    plot.series.map(({ label, points }) => [label, points.map(({ value }) => value)]),
  );
}

// The forms are those of ArduinoSerialPlotterProtocol.md, in the Arduino IDE's repository.
test.each([
  ['10\n11\n12', { 'Value 1': [10, 11] }],
  ['1 -2.5\t3e2, .5 \n', { 'Value 1': [1], 'Value 2': [-2.5], 'Value 3': [300], 'Value 4': [0.5] }],
  ['Label 1:10\nLabel 1:11\n', { 'Label 1': [10, 11] }],
  ['Value:377\tAVG5:431.01\n', { Value: [377], AVG5: [431.01] }],
  ['a:1 b: 2,c d :3\n', { a: [1], b: [2], 'c d': [3] }],
  ['7 a:1 8\n', { 'Value 1': [7], a: [1], 'Value 3': [8] }],
  ['a:1\nb:2\na:3\n', { a: [1, 3], b: [2] }],
  ['Label 1:\n10\n', { 'Label 1': [10] }],
  ['low:\thigh:\nStarting up\n1 2\n', { low: [1], high: [2] }],
  ['low: high:\n1 2\n', { low: [1], high: [2] }],
  ['wind speed,rain\n1,2\n', { 'wind speed': [1], rain: [2] }],
  ['x y\n1 2\n', { x: [1], y: [2] }],
  ['t:1\nt:nan\nt:ovf\nt:-inf\nt:1e999\n', { t: [1, Number.NaN, Number.NaN, Number.NaN, Number.NaN] }],
])('%j is plotted', (text, series) => {
  expect(plotted(text)).toEqual(series);
});

test.each([
  'ready',
  'Round 1?',
  '3 MB',
  'took 12 ms',
  '12:30',
  '1.2.3',
  '0x1F',
  '2026-01-02',
  'information',
  '...',
  '',
])('%j is prose, and names nothing', (line) => {
  expect(plotted(`${line}\n5\n${line}\n6\n`)).toEqual({ 'Value 1': [5, 6] });
});

test('words among the readings do not rename them', () => {
  expect(Object.keys(plotted('x y\n1 2\nButton pressed\n3 4\n'))).toEqual(['x', 'y']);
});

test('a header that has scrolled away still names the columns', () => {
  expect(plotted('5,6\n', 'x,y\n1,2\n3,')).toEqual({ x: [5], y: [6] });
});

test('series and points are bounded, and a series that has ended gives up its colour', () => {
  const plot = new Plot();
  plot.take(`${Array.from({ length: 20 }, (_, index) => `s${index}:1`).join(' ')}\n`);
  expect(plot.series).toHaveLength(SERIES_LIMIT);
  plot.take('s3:2 s3:2\n'.repeat(2 * PLOT_WIDTH));
  plot.take('late:1\n');
  expect(plot.series.map(({ label, slot, points }) => [label, slot, points.length])).toEqual([
    ['s3', 3, PLOT_WIDTH - 1],
    ['late', 0, 1],
  ]);
});

test('the axis has round numbers, and holds any range', () => {
  expect(axisTicks(0, 1023)).toEqual([0, 250, 500, 750, 1000, 1250]);
  expect(axisTicks(-0.25, 0.21)).toEqual([-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]);
  expect(axisTicks(7, 7)).toEqual([6, 6.5, 7, 7.5, 8]);
  const value = fc.double({ noNaN: true, noDefaultInfinity: true });
  fc.assert(
    fc.property(value, value, (a, b) => {
      const ticks = axisTicks(Math.min(a, b), Math.max(a, b));
      expect(ticks.length).toBeGreaterThan(1);
      expect(ticks.length).toBeLessThan(9);
      expect(ticks.every((tick, index) => index === 0 || tick > ticks[index - 1])).toBe(true);
    }),
  );
});
