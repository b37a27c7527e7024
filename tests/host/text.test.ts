import { expect, test } from 'vitest';
import { count } from '../../host/text.ts';

test.each([0, 999, 1000, -100, -1234, 123_456, 1234.5, 2 ** 53])('%d is grouped as in English', (amount) => {
  expect(count(amount, 'byte')).toBe(`${amount.toLocaleString('en-US')} bytes`);
});
