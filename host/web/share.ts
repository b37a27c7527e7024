/** A numbered game, as the words that follow `new`. */
export interface SharedGame {
  level: string;
  number: number;
}

export function shareLink({ level, number }: SharedGame): string {
  return `${location.href.split('#')[0]}#${level.replaceAll(' ', '-')}/${number}`;
}

/**
 * Reads `#classic/42` or `#custom-4-10-12-unique/42`. Only the form is checked here: the board knows
 * which levels and numbers there are. A full stop or a bracket may have been copied along with a link.
 */
export function parseShareLink(hash: string): SharedGame | undefined {
  const form = /^#([a-z]{1,20}|custom(?:-\d{1,3}){3}(?:-unique)?)(?:\/|%2f)(\d{1,12})(?:[/.,)!]|%20)*$/;
  const [, level, number] = form.exec(hash.toLowerCase()) ?? [];
  return level ? { level: level.replaceAll('-', ' '), number: Number(number) } : undefined;
}
