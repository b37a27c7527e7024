import assert from 'node:assert';
import { test } from 'node:test';
import { boot } from 'masterbrain/testing';

test('the bell rings twice a second while it is held', async () => {
  const board = await boot('build/doorbell.ino.elf');
  board.setPin(2, false);
  await board.advance(1900);
  assert.equal(board.takeOutput().match(/ding dong/g).length, 4);
});
