import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { type Endpoint, publishEndpoint } from './endpoint';
import { encodeReply, type Frame, frameReader } from './frame';

const HANDSHAKE_TIMEOUT_MS = 5_000;

/** The signal aborts when the helper goes away. */
export type FrameHandler = (frame: Frame, signal: AbortSignal) => Promise<string>;

function serveHelper(socket: Socket, { helperSecret, engineSecret }: Endpoint, handle: FrameHandler): void {
  const expected = Buffer.from(`${helperSecret}\n`);
  let greeting = Buffer.alloc(0);
  const read = frameReader();

  const receiveSecret = (chunk: Buffer): void => {
    greeting = Buffer.concat([greeting, chunk]);
    if (greeting.length < expected.length && !chunk.includes('\n')) return;
    if (greeting.length !== expected.length || !timingSafeEqual(greeting, expected)) return void socket.destroy();
    clearTimeout(impatience);
    socket.off('data', receiveSecret).on('data', receiveFrame).write(`${engineSecret}\n`);
  };

  const receiveFrame = (chunk: Buffer): void => {
    const frame = read(chunk);
    // Any byte acknowledges the chunk at once. Without it bash's next write waits 40 ms for a delayed ACK.
    if (!frame) return void socket.write(' ');
    socket.off('data', receiveFrame);
    const gone = new AbortController();
    const abort = (): void => gone.abort();
    socket.once('close', abort);
    handle(frame, gone.signal).then(
      (reply) => socket.off('close', abort).end(encodeReply(reply)),
      () => socket.destroy(),
    );
  };

  const impatience = setTimeout(() => socket.destroy(), HANDSHAKE_TIMEOUT_MS).unref();
  socket.on('data', receiveSecret).on('error', () => socket.destroy());
}

/** Listens for helpers on loopback. Returns a function that stops. */
export async function listenForHooks(data: string, handle: FrameHandler): Promise<() => void> {
  const secret = (): string => randomBytes(16).toString('hex');
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const endpoint = { port: (server.address() as AddressInfo).port, helperSecret: secret(), engineSecret: secret() };
  server.on('connection', (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    serveHelper(socket, endpoint, handle);
  });
  const withdraw = publishEndpoint(data, endpoint);
  return () => {
    withdraw();
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}
