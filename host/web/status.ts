import type { Reply } from '../game/client.ts';
import { capitalise, describeEnding, describeFit, describeInterruption } from '../game/phrases.ts';
import type { Game } from '../game/state.ts';
import { count } from '../text.ts';
import { codeName } from './colours.ts';

/** What just happened in the game. */
export interface Status {
  text: string;
  /** What a screen reader adds, because the eye gets it from the pegs. */
  spoken?: string;
  isError?: boolean;
}

/** The board speaks to someone who types. This rewords it for someone who clicks. */
const REWORDINGS: [RegExp, string][] = [
  [/(scores|not|fits|next is) (\d)(\d)\b/g, '$1 ($2 exact, $3 misplaced)'],
  [/; send undo, or your code to check/, '. Undo, or note your code and find your mistake'],
  [/Send undo/, 'Press Undo'],
  [/, as in .*/, ''],
  [/symbols/, 'colours'],
];

const reword = (sentence: string): string =>
  capitalise(REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), sentence));

export function describe({ messages, interruption }: Reply, game: Game): Status {
  if (interruption) return { text: describeInterruption(interruption), isError: true };
  const [first, second] = messages;
  if (first.type === 'error') return { text: `${reword(first.sentence)}.`, isError: true };
  // A line of prose is an answer; more than one is the help, which the serial panel shows.
  if (first.type === 'text' && second.type === 'prompt') return { text: reword(first.text) };
  if (game.ending)
    return { text: describeEnding(game), spoken: `The code was ${codeName(game.ending.code)}.` };
  if (first.type === 'hint')
    return { text: `Try this: ${describeFit(first.codesFit)}.`, spoken: `${codeName(first.guess)}.` };
  if (game.proposal)
    return {
      text: `Guess ${game.rounds.length + 1}. How close is it?`,
      spoken: `${codeName(game.proposal)}.`,
    };

  const last = game.rounds.at(-1);
  const left = count((game.rules.rounds ?? 0) - game.rounds.length, 'round');
  if (last) return { text: `${last.exact} exact, ${last.misplaced} misplaced. ${left} left.` };
  return { text: `Find the code in ${left}.${game.rules.unique ? ' No peg repeats.' : ''}` };
}
