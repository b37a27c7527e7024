import type { JSX } from 'preact';
import { capitalise } from '../../game/phrases.ts';
import type { Game } from '../../game/state.ts';
import type { Table } from '../table.ts';

/** Names only. The board says what each level is. */
const LEVELS = ['beginner', 'intermediate', 'advanced', 'classic', 'custom'];
const FIRST_CUSTOM_GAME = 'new custom 5 8 12';

interface Props {
  table: Table;
  game: Game;
}

/** Choosing a game, and starting it. */
export function Setup({ table, game }: Props): JSX.Element {
  const { solving, rules } = game;
  const chooseLevel = ({ currentTarget }: Event): void => {
    const level = (currentTarget as HTMLSelectElement).value;
    void table.start(level === 'custom' ? FIRST_CUSTOM_GAME : `${solving ? 'solve' : 'new'} ${level}`);
  };
  return (
    <section class="setup card" aria-label="Choose a game">
      <div class="line">
        <select aria-label="Level" value={rules.level} onChange={chooseLevel}>
          {LEVELS.map((level) => (
            <option key={level} value={level}>
              {capitalise(level)}
            </option>
          ))}
        </select>
        <button
          class={game.ending ? 'primary' : ''}
          {...(rules.level === 'custom'
            ? { type: 'submit', form: 'custom-rules' }
            : { type: 'button', onClick: () => table.startAgain() })}
        >
          New game
        </button>
      </div>
      {rules.level === 'custom' ? (
        <CustomRules table={table} game={game} />
      ) : (
        <div class="line switch">
          <button type="button" aria-pressed={!solving} onClick={() => solving && table.startAgain(false)}>
            You guess
          </button>
          <button type="button" aria-pressed={solving} onClick={() => solving || table.startAgain(true)}>
            The chip guesses
          </button>
        </div>
      )}
    </section>
  );
}

function CustomRules({ table, game: { rules } }: Props): JSX.Element {
  const numbers = { Pegs: rules.pegs, Colours: rules.symbols.length, Rounds: rules.rounds };
  const apply = (event: Event): void => {
    event.preventDefault();
    void table.start(
      `new custom ${[...new FormData(event.currentTarget as HTMLFormElement).values()].join(' ')}`,
    );
  };
  return (
    <form id="custom-rules" class="custom" key={table.state.gamesStarted} onSubmit={apply}>
      {Object.entries(numbers).map(([label, value]) => (
        <label key={label}>
          {label}
          <input name={label} type="number" min={0} required defaultValue={value} />
        </label>
      ))}
      <label class="tick">
        <input name="unique" value="unique" type="checkbox" defaultChecked={rules.unique} />
        No repeats
      </label>
      <button type="submit">Apply</button>
    </form>
  );
}
