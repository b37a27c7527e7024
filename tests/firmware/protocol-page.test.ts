import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT } from '../support/fixtures.ts';
import { powerOn } from '../support/game.ts';

const page = readFileSync(`${ROOT}/docs/protocol.md`, 'utf8');
const transcripts = [...page.matchAll(/```transcript\n(.*?)\n```/gs)].map(([, text]) => text.split('\n'));

test('the protocol page has transcripts', () => {
  expect(transcripts.length).toBeGreaterThan(1);
});

test.each(transcripts.map((lines) => [lines.find((line) => line.startsWith('>')), lines]))(
  'the transcript that starts with %j',
  async (_, lines) => {
    const board = await powerOn();
    const heard = lines[0].startsWith('>') ? [] : [...board.greeting];
    for (const sent of lines.filter((line) => line.startsWith('>')))
      heard.push(sent, ...(await board.ask(sent.slice(2))));
    expect(heard).toEqual(lines);
  },
);
