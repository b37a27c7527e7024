import { UserError } from '../errors.ts';
import { GameClient, NotMasterbrain, type Reply } from '../game/client.ts';
import { DEFAULT_BAUD } from '../link/board.ts';
import type { Link } from '../link/link.ts';
import { type BrowserPort, openWebSerial } from '../link/web-serial.ts';
import type { GameStorage } from './storage.ts';
import type { FromWorker, ToWorker, Traffic } from './worker-messages.ts';

/** worker.ts, put here by the build. */
declare const WORKER_SOURCE: string;

/** A game client, wherever it runs. One call at a time. */
export interface Connection {
  connect(): Promise<Reply>;
  request(line: string): Promise<Reply>;
}

type TrafficListener = (traffic: Traffic[]) => void;

export class EmulatedConnection implements Connection {
  private worker: Worker | undefined = undefined;

  constructor(
    private readonly storage: GameStorage,
    private readonly onTraffic: TrafficListener,
  ) {}

  connect(): Promise<Reply> {
    return this.call({ kind: 'power-on', eeprom: this.storage.loadEeprom() });
  }

  request(line: string): Promise<Reply> {
    return this.call({ kind: 'request', line });
  }

  private async call(message: ToWorker): Promise<Reply> {
    this.worker ??= new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' })));
    const { worker } = this;
    const answer = await new Promise<FromWorker>((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => reject(new UserError('This browser would not start the emulated board.'));
      worker.postMessage(message);
    });
    this.onTraffic(answer.traffic);
    if ('failure' in answer) throw new UserError(answer.failure);
    this.storage.saveEeprom(answer.eeprom);
    return answer.reply;
  }
}

const { serial } = navigator as { serial?: { requestPort(): Promise<BrowserPort> } };

export const hasWebSerial = serial !== undefined;

export class RealConnection implements Connection {
  private readonly client: GameClient;

  private constructor(
    readonly link: Link,
    onTraffic: TrafficListener,
  ) {
    this.client = new GameClient(link);
    this.client.onTraffic = (direction, line) => onTraffic([{ direction, line }]);
  }

  /** Asks the player to choose a port. Undefined if they choose none. */
  static async choose(onTraffic: TrafficListener): Promise<RealConnection | undefined> {
    const port = await serial?.requestPort().catch((error: unknown) => {
      if (error instanceof Error && error.name === 'NotFoundError') return undefined;
      throw error;
    });
    return port && new RealConnection(await openWebSerial(port, DEFAULT_BAUD), onTraffic);
  }

  async connect(): Promise<Reply> {
    try {
      return await this.client.connect();
    } catch (error) {
      await this.link.close();
      if (!(error instanceof NotMasterbrain)) throw error;
      throw new UserError(`${error.message} To put the game on it, run: masterbrain flash --port auto`);
    }
  }

  request(line: string): Promise<Reply> {
    return this.client.request(line);
  }
}
