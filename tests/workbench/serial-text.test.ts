import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutIntoBlocks, LONGEST_LINE } from '../../host/workbench/page/serial/blocks.ts';
import { InputHistory } from '../../host/workbench/page/serial/input-history.ts';
import { KEPT_CHARACTERS, Transcript } from '../../host/workbench/page/serial/transcript.ts';

function monitor() {
  const transcript = new Transcript();
  const print = (text, replaces = false) => transcript.take({ replaces, bytes: Buffer.from(text) });
  return { transcript, print, reader: transcript.reader(), all: () => transcript.reader().read().text };
}

test('output reads the same wherever a frame ends', () => {
  const bytes = Buffer.from('23 °C\r\n😀\rtab\there\n\n\x1b[0m\r\n\r\nmore');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const { print, all } = monitor();
    for (const piece of [bytes.subarray(0, cut), [], bytes.subarray(cut)]) print(piece);
    expect(all()).toBe('23 °C\n😀\ntab\there\n\n\\x1b[0m\n\nmore');
  }
});

test('a byte that is not UTF-8 is marked, and costs nothing after it', () => {
  const { print, all } = monitor();
  print([0x41, 0xff, 0x42, 0xc3, 0x0a, 0x00]);
  expect(all()).toBe('A\ufffdB\ufffd\n\\x00');
});

test('a reader gets what is new, and all of it after time has gone back or Clear', () => {
  const { transcript, print, reader } = monitor();
  print('one\n');
  expect(reader.read()).toEqual({ replaces: true, text: 'one\n' });
  print('tw');
  print([0x6f, 0xc2]);
  expect(reader.read()).toEqual({ replaces: false, text: 'two' });
  expect(reader.read()).toEqual({ replaces: false, text: '' });
  print('on', true);
  expect(reader.read()).toEqual({ replaces: true, text: 'on' });
  transcript.clear();
  print('e');
  expect(reader.read()).toEqual({ replaces: true, text: 'e' });
});

test('a flood is kept from the start of a line, and its opening outlasts a replacement', () => {
  const { transcript, print, reader, all } = monitor();
  print('x,y\n');
  reader.read();
  const flood = '12345,6\n'.repeat(KEPT_CHARACTERS / 4);
  print(flood);
  const { replaces, text } = reader.read();
  expect(replaces).toBe(true);
  expect(text.length).toBeLessThanOrEqual(KEPT_CHARACTERS);
  expect(text).toMatch(/^12345,6\n/);

  print(flood.slice(3, KEPT_CHARACTERS + 3), true);
  expect(all()).toMatch(/^12345,6\n/);
  expect(transcript.opening).toMatch(/^x,y\n/);
  print('afresh', true);
  expect(transcript.opening).toBe('afresh');
});

test('blocks lose nothing, end with their lines, and break only an endless one', () => {
  const line = fc.nat(300).map((length) => 'x'.repeat(length));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 200, size: 'max' }), (lines) => {
      const blocks = cutIntoBlocks(lines.join('\n'));
      expect(blocks.join('')).toBe(lines.join('\n'));
      expect(blocks.slice(0, -1).every((block) => block.endsWith('\n'))).toBe(true);
    }),
  );
  const endless = `x${'😀'.repeat(3 * LONGEST_LINE)}`;
  const blocks = cutIntoBlocks(endless);
  expect(blocks.join('')).toBe(endless);
  expect(blocks.every((block) => block.isWellFormed() && block.length <= LONGEST_LINE + 1)).toBe(true);
});

test('Up goes through earlier inputs, and Down comes back to what was being typed', () => {
  const history = new InputHistory();
  for (const line of ['one', '', 'two', 'two']) history.add(line);
  let box = 'thr';
  const seen = [1, 1, 1, -1, -1, -1].map((steps) => {
    box = history.recall(steps, box);
    return box;
  });
  expect(seen).toEqual(['two', 'one', 'one', 'two', 'thr', 'thr']);
});
