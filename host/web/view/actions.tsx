import type { JSX } from 'preact';
import type { Game } from '../../game/state.ts';
import type { Table } from '../table.ts';

interface Props {
  table: Table;
  game: Game;
}

/** The buttons under the board. */
export function Actions({ table, game }: Props): JSX.Element {
  return game.solving ? <Answering table={table} game={game} /> : <Guessing table={table} game={game} />;
}

function Guessing({ table, game }: Props): JSX.Element {
  const { draft } = table.state;
  const over = game.ending !== undefined;
  const previous = game.rounds.at(-1);
  return (
    <div class="actions">
      <button
        type="button"
        class="primary"
        disabled={over || draft.includes('')}
        onClick={() => table.move(draft.join(''))}
      >
        Check
      </button>
      <button type="button" disabled={over} onClick={() => table.move('hint')}>
        Hint
      </button>
      <button
        type="button"
        disabled={over || !previous}
        onClick={() => table.update({ draft: [...(previous?.guess ?? '')] })}
      >
        Copy previous row
      </button>
    </div>
  );
}

function Answering({ table, game }: Props): JSX.Element {
  const { draft } = table.state;
  const over = game.ending !== undefined;
  const answer = (event: Event): void => {
    event.preventDefault();
    void table.move([...new FormData(event.currentTarget as HTMLFormElement).values()].join(''));
  };
  return (
    // The key starts each answer from zero.
    <form class="actions" key={game.rounds.length} onSubmit={answer}>
      {['Exact', 'Misplaced'].map((label) => (
        <label key={label} class="count">
          <span class={`key ${label.toLowerCase()}`} />
          {label}
          <select name={label} aria-label={label} disabled={over}>
            {Array.from({ length: game.rules.pegs + 1 }, (_, pegs) => (
              <option key={pegs}>{pegs}</option>
            ))}
          </select>
        </label>
      ))}
      <button type="submit" class="primary" disabled={over}>
        Answer
      </button>
      <button type="button" disabled={over || game.rounds.length === 0} onClick={() => table.move('undo')}>
        Undo
      </button>
      <button type="button" disabled={over || draft.includes('')} onClick={() => table.move(draft.join(''))}>
        Find my mistake
      </button>
    </form>
  );
}
