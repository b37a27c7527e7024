import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { errorCode, InputError, UserError } from '../errors.ts';
import { fileProblem, makeFolder } from '../files/read.ts';
import { printable } from '../text.ts';
import { type ProjectFlags, packProject } from './pack-project.ts';
import { untilInterrupted } from './signals.ts';
import { buildSite, buildWorkbench, type SiteFile } from './site.ts';

const LOOPBACK = '127.0.0.1';
/** Fixed, because a browser keeps saved games by address. */
const DEFAULT_PORT = 8328;
const OUR_PAGE = '<meta name="generator" content="masterbrain"';

export async function web(
  firmware: string | undefined,
  options: ProjectFlags & { listen?: number; out?: string },
): Promise<void> {
  const site = await (firmware === undefined
    ? buildSite()
    : buildWorkbench({ kind: 'ready', project: await packProject(firmware, options) }));
  if (options.out !== undefined) return writeSite(site, options.out);

  const interrupted = untilInterrupted();
  const server = siteServer(site);
  const port = options.listen ?? DEFAULT_PORT;
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const cause = errorCode(error) === 'EADDRINUSE' ? 'it is in use' : fileProblem(error);
    throw new UserError(`Cannot listen on port ${port}: ${cause}. Choose another with --listen.`);
  }
  console.error(
    `Masterbrain is at http://${LOOPBACK}:${(server.address() as AddressInfo).port}/ (Ctrl-C stops it)`,
  );
  await interrupted;
  server.close();
  server.closeAllConnections();
}

/** Serves from memory, so no request can reach the disk. */
function siteServer(site: Map<string, SiteFile>): Server {
  return createServer(({ method, url = '/' }, response) => {
    const file = site.get(url.split('?')[0].slice(1) || 'index.html');
    if (method !== 'GET' && method !== 'HEAD')
      return void response.writeHead(405, { allow: 'GET, HEAD' }).end();
    if (!file) return void response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found\n');
    const headers = { 'content-type': `${file.type}; charset=utf-8`, 'x-content-type-options': 'nosniff' };
    response.writeHead(200, { ...headers, 'cache-control': 'no-cache' }).end(file.content);
  });
}

function writeSite(site: Map<string, SiteFile>, folder: string): void {
  const index = join(folder, 'index.html');
  try {
    if (existsSync(index) && !readFileSync(index, 'utf8').includes(OUR_PAGE)) {
      throw new Error('it has an index.html of its own, which would be lost. Choose another folder');
    }
    makeFolder(folder);
    for (const [name, { content }] of site) writeFileSync(join(folder, name), content);
  } catch (error) {
    throw new InputError(`Cannot write to ${folder}: ${fileProblem(error)}.`);
  }
  console.error(
    `Wrote the site to ${printable(folder)}. Open its index.html, or put the folder on any web host.`,
  );
}
