import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export function launchChromium() {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath });
}

/** The page as a player knows it, by roles and names. */
export function player(page) {
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const image = (name: string | RegExp) => page.getByRole('img', { name, exact: true });
  const peg = (place: number) => button(new RegExp(`^Peg ${place}, `));
  return {
    page,
    button,
    image,
    peg,
    level: page.getByRole('combobox', { name: 'Level' }),
    says: (text: string | RegExp) => page.getByRole('status').filter({ hasText: text }).waitFor(),
    warns: (text: string) => page.getByRole('alert').filter({ hasText: text }).waitFor(),
    async sendSerial(line: string) {
      await page.getByLabel('Serial input').fill(line);
      await page.keyboard.press('Enter');
      await page.getByRole('log').getByText(`> ${line}`).last().waitFor();
    },
    async guess(code: string) {
      await peg(1).focus();
      await page.keyboard.type(code);
      await page.keyboard.press('Enter');
    },
  };
}
