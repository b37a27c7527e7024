import type { ServerResponse } from 'node:http';
import { MIB } from '../files/read.ts';

export const EVENTS_NAME = 'events';

/** A client that is this far behind is hung up on. It gets the latest when it comes back. */
const BACKLOG_LIMIT_BYTES = 16 * MIB;

/** Server-sent events, each of which replaces the one before. A new client gets the latest at once. */
export class EventStreams {
  private readonly responses = new Set<ServerResponse>();
  private latest = '';

  add(response: ServerResponse): void {
    this.responses.add(response);
    response.on('close', () => this.responses.delete(response));
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(this.latest);
  }

  send(data: unknown): void {
    this.latest = `data: ${JSON.stringify(data)}\n\n`;
    for (const response of this.responses) {
      if (response.writableLength > BACKLOG_LIMIT_BYTES) response.destroy();
      else response.write(this.latest);
    }
  }

  end(): void {
    for (const response of this.responses) response.end();
    this.responses.clear();
  }
}
