import { expect, test } from 'vitest';
import { masterbrain, scratchFolder } from '../support/cli.ts';
import { EXAMPLES, exampleFolder } from '../support/examples.ts';

test.each(EXAMPLES)('the example %s passes its scenario, with no compiler and no warning', async (name) => {
  const args = ['test', exampleFolder(name), '--scenario', `${name}.yaml`, '--strict'];
  const { code, stderr } = await masterbrain(args, '', { env: { PATH: scratchFolder() } });
  expect(code, stderr).toBe(0);
});
