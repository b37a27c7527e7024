import type { Reply } from '../game/client.ts';
import { describeEnding, describeInterruption } from '../game/phrases.ts';
import type { Round } from '../game/protocol.ts';
import type { Game } from '../game/state.ts';
import { printable } from '../text.ts';

/** Turns replies into what the terminal shows: a table that grows by a row a round. */
export class Screen {
  /** How many rounds the table has, while it is still the last thing on the screen. */
  private tableRows: number | undefined = undefined;

  promptLabel(game: Game): string {
    return `Round ${game.rounds.length + 1}? `;
  }

  /** Whether the reply only adds to the table, so that its row can replace what was typed. */
  replacesInput({ messages }: Reply): boolean {
    return ['round', 'prompt'].includes(messages[0].type);
  }

  render(reply: Reply): string[] {
    const { messages, finished, game, interruption } = reply;
    const lines = interruption ? [describeInterruption(interruption)] : [];
    for (const message of messages) {
      if (message.type === 'error') lines.push(printable(message.sentence));
      if (message.type === 'text') lines.push(printable(message.text));
    }
    if (!this.replacesInput(reply)) this.tableRows = undefined;
    if (finished) {
      lines.push(
        ...this.table(finished),
        '',
        `${describeEnding(finished)} The code was ${finished.ending?.code}.`,
      );
    }
    if (messages.some(({ type }) => type === 'game')) {
      const { level, pegs, symbols, rounds } = game.rules;
      this.tableRows = undefined;
      lines.push('', `${level}: ${pegs} pegs of ${symbols}, ${rounds} rounds`, ...this.table(game));
    } else if (messages[0].type === 'round') {
      lines.push(...this.table(game));
    }
    return lines;
  }

  private table(game: Game): string[] {
    const heading = this.tableRows === undefined ? ['', 'Round  Guess  Result'] : [];
    const rows = game.rounds.map(row).slice(this.tableRows ?? 0);
    this.tableRows = game.rounds.length;
    return [...heading, ...rows];
  }
}

function row({ guess, exact, misplaced }: Round, index: number): string {
  return `${String(index + 1).padStart(5)}  ${guess.padEnd(5)}  ${exact}${misplaced}`;
}
