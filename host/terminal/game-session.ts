import type { GameClient, Reply } from '../game/client.ts';
import type { Link } from '../link/link.ts';

/** What the game's two faces, the terminal and the pipes, are given. */
export interface GameSession {
  open(): Promise<Link>;
  /** Gets in step with a board that has just been opened, and returns the game to show. */
  begin(client: GameClient): Promise<Reply>;
  /** Called before each reply is shown. */
  save(): void;
}
