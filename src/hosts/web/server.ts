import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { callEngine } from '../../core/api/engine-api';
import type { Engine } from '../../core/engine';
import { valueAt } from '../../lib/text/json-value';
import { codeOf, Problem } from '../../lib/text/problem';
import { readPage, SECURITY_HEADERS } from '../pages';
import { hasToken, isSameSite } from './access';

const MAX_BODY_BYTES = 64 * 1024 * 1024;
/** Lets both ends notice a tunnel that died without closing. */
const HEARTBEAT_MS = 15_000;
/** A page that has gone still counts as attached for this long, so that a reload hands no request back. */
const RELOAD_GRACE_MS = 10_000;
const API_HEADERS = { ...SECURITY_HEADERS, 'content-type': 'application/json', 'cache-control': 'no-store' };

function streamPushes(engine: Engine, response: ServerResponse): void {
  const unsubscribe = engine.subscribe((push) => response.destroyed || response.write(`${JSON.stringify(push)}\n`));
  const heartbeat = setInterval(() => response.write('\n'), HEARTBEAT_MS);
  response.writeHead(200, API_HEADERS).write('\n');
  response.on('close', () => {
    clearInterval(heartbeat);
    setTimeout(unsubscribe, RELOAD_GRACE_MS).unref();
  });
}

async function respond(
  engine: Engine,
  token: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const refuse = (status: number): void => void response.writeHead(status, SECURITY_HEADERS).end();
  if (!isSameSite(request.headers)) return refuse(403);
  const [path = ''] = (request.url ?? '').split('?');
  if (!path.startsWith('/api/')) {
    const page = await readPage(path);
    return page ? void response.writeHead(200, page.headers).end(page.body) : refuse(404);
  }
  if (!hasToken(request.headers, token)) return refuse(401);
  if (path === '/api/pushes') return streamPushes(engine, response);
  if (request.method !== 'POST') return refuse(405);
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) return refuse(413);
  const body = await json(request).catch(() => undefined);
  if (body === undefined) return refuse(400);
  const result = await callEngine(engine, path.slice('/api/'.length), valueAt(body, ['input']));
  response.writeHead(200, API_HEADERS).end(JSON.stringify(result));
}

/** Serves the UI on loopback until the engine closes. The token in the returned URL exists only in memory. */
export async function serveUi(engine: Engine, port: number): Promise<string> {
  const token = randomBytes(24).toString('base64url');
  const server = createServer((request, response) => {
    respond(engine, token, request, response).catch(() => response.destroy());
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    throw new Problem(
      `Port ${port} is in use. Choose another with --port.`,
      `端口 ${port} 已被占用。请用 --port 另选一个。`,
    );
  }
  engine.onClose(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token}`;
}
