import { errorMessage } from '../errors.ts';
import type { Reply } from '../game/client.ts';
import { capitalise, describeEnding, describeFit, describeInterruption } from '../game/phrases.ts';
import { levelWords, type Message, type Stats } from '../game/protocol.ts';
import type { Game } from '../game/state.ts';
import { count } from '../text.ts';
import { codeName } from './colours.ts';
import { type Connection, EmulatedConnection, RealConnection } from './connections.ts';
import { parseShareLink, type SharedGame } from './share.ts';
import { EepromStorage } from './storage.ts';
import type { Traffic } from './worker-messages.ts';

const LOG_LINES = 300;

export interface TableState {
  /** What the board shows. A finished game stays until another is started. */
  game: Game | undefined;
  /** The number of the game, if it was started by one. */
  number: number | undefined;
  /** The pegs being placed, with '' for an empty hole: the next guess, or while solving the player's own code. */
  draft: string[];
  /** What just happened in the game. */
  status: { text: string; spoken?: string; isError?: boolean };
  /** A problem outside the game, which stays until it is dismissed. */
  notice: string | undefined;
  stats: Stats[];
  log: Traffic[];
  board: 'emulated' | 'connecting' | 'real';
}

/** Everything that the page shows, and everything that the player can do. The rules are the board's. */
export class Table {
  state: TableState = {
    game: undefined,
    number: undefined,
    draft: [],
    status: { text: '' },
    notice: undefined,
    stats: [],
    log: [],
    board: 'emulated',
  };
  onChange: () => void = () => {};

  private readonly storage = new EepromStorage((notice) => this.update({ notice }));
  private readonly emulated = new EmulatedConnection(this.storage, (traffic) => this.log(traffic));
  private connection: Connection = this.emulated;
  private queue: Promise<unknown> = Promise.resolve();
  private moving = false;

  async open(): Promise<void> {
    this.storage.onChangeInAnotherTab(() => this.connection === this.emulated && this.use(this.emulated));
    addEventListener('hashchange', () => this.followLink());
    await this.use(this.emulated);
    await this.followLink();
  }

  update(change: Partial<TableState>): void {
    this.state = { ...this.state, ...change };
    this.onChange();
  }

  /** Sends any line to the board, and shows what comes of it. */
  send(line: string): Promise<Reply | undefined> {
    return this.inTurn(() => this.connection.request(line));
  }

  /** Sends a guess or an answer, unless one is on its way: a double click must not play two rounds. */
  async move(line: string): Promise<void> {
    if (this.moving) return;
    this.moving = true;
    await this.send(line);
    this.moving = false;
  }

  /** Starts a game by a line such as `new classic`, once the player has agreed to leave the one in progress. */
  async start(line: string): Promise<Reply | undefined> {
    const { game } = this.state;
    const inProgress = game && !game.ending && game.rounds.length > 0;
    if (!inProgress || confirm('Abandon the game in progress?')) return this.send(line);
    // Draws again, which puts a control that the player has moved back where it was.
    this.update({});
    return undefined;
  }

  async startAgain(solving = this.state.game?.solving): Promise<void> {
    const { game } = this.state;
    if (game) await this.start(`${solving ? 'solve' : 'new'} ${levelWords(game.rules)}`);
  }

  async startShared({ level, number }: SharedGame): Promise<void> {
    const reply = await this.start(`new ${level} #${number}`);
    if (reply && !reply.messages.some(({ type }) => type === 'error')) this.update({ number });
  }

  async connectBoard(): Promise<void> {
    try {
      const real = await RealConnection.choose((traffic) => this.log(traffic));
      if (!real) return;
      this.update({ board: 'connecting', notice: undefined });
      await this.use(real);
      const { reason, message } = await real.link.closed;
      if (reason === 'lost') this.update({ notice: `${message} You are back on the emulated board.` });
      await this.use(this.emulated);
    } catch (error) {
      this.update({ notice: errorMessage(error) });
    }
  }

  async disconnectBoard(): Promise<void> {
    if (this.connection instanceof RealConnection) await this.connection.link.close();
  }

  private use(connection: Connection): Promise<unknown> {
    return this.inTurn(async () => {
      const reply = await connection.connect();
      this.connection = connection;
      this.update({ board: connection === this.emulated ? 'emulated' : 'real' });
      return reply;
    });
  }

  private async followLink(): Promise<void> {
    const { hash } = location;
    if (hash.length <= 1) return;
    // Or a reload would start the game again.
    history.replaceState(null, '', location.href.split('#')[0]);
    const shared = parseShareLink(hash);
    if (shared) await this.startShared(shared);
    const { text, isError } = this.state.status;
    if (!shared || isError)
      this.update({ notice: `That link does not lead to a game. ${shared ? text : ''}`.trim() });
  }

  private inTurn(work: () => Promise<Reply>): Promise<Reply | undefined> {
    const done = this.queue.then(work).then(
      (reply) => {
        this.show(reply);
        return reply;
      },
      (error: unknown) => {
        this.update({ notice: errorMessage(error) });
        return undefined;
      },
    );
    this.queue = done;
    return done;
  }

  private log(traffic: Traffic[]): void {
    this.update({ log: [...this.state.log, ...traffic].slice(-LOG_LINES) });
  }

  private show(reply: Reply): void {
    const { messages } = reply;
    const has = (type: Message['type']): boolean => messages.some((message) => message.type === type);
    if (has('stats')) {
      this.update({ stats: messages.flatMap((each) => (each.type === 'stats' ? each.stats : [])) });
      return;
    }

    const before = this.state.game;
    const staysFinished = before?.ending && !has('game') && !has('round');
    const game = reply.finished ?? (staysFinished ? before : reply.game);
    const isAnother = has('game') && !reply.finished;
    const hint = messages.find((message) => message.type === 'hint');
    let { draft } = this.state;
    if (isAnother || has('round')) draft = Array(game.rules.pegs).fill('');
    if (hint) draft = [...hint.guess];
    this.update({
      game,
      draft,
      number: isAnother ? undefined : this.state.number,
      status: describe(reply, game),
    });
  }
}

function describe({ messages, interruption }: Reply, game: Game): TableState['status'] {
  if (interruption) return { text: describeInterruption(interruption), isError: true };
  const [first, second] = messages;
  if (first.type === 'error') return { text: `${capitalise(first.sentence)}.`, isError: true };
  // A line of prose is an answer; more than one is the help, which the serial panel shows.
  if (first.type === 'text' && second.type === 'prompt') return { text: first.text };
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
