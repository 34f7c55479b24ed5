import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

async function send(app, path, headers, body = '{}') {
  const { port } = new URL(app.origin);
  const [response] = await once(
    request({ host: '127.0.0.1', port, path, method: 'POST', headers }).end(body),
    'response',
  );
  return response.resume();
}

test('the API needs the token and its own origin, on whatever port a tunnel gives it', async () => {
  const app = await startApp(createSandbox());
  const authorization = `Bearer ${app.token}`;
  const cases = [
    [200, { authorization, origin: app.origin }],
    [200, { authorization, host: 'localhost:9000', origin: 'http://localhost:9000' }],
    [401, {}],
    [401, { authorization: `${authorization}x` }],
    [403, { authorization, host: 'rebound.example' }],
    [403, { authorization, host: 'localhost.example:9000' }],
    [403, { authorization, origin: 'https://page.example' }],
    [403, { authorization, origin: 'http://127.0.0.1:1' }],
    [403, { authorization, origin: 'null' }],
  ];
  for (const [status, headers] of cases)
    expect((await send(app, '/api/app.info', headers)).statusCode, JSON.stringify(headers)).toBe(status);
  expect((await send(app, '/api/pushes', {})).statusCode).toBe(401);
  expect((await send(app, '/api/app.info', { authorization }, '{')).statusCode).toBe(400);
  expect((await send(app, '/api/app.info', { authorization, 'content-length': 2 ** 30 })).statusCode).toBe(413);
});

test('only the built pages are served, under a strict policy', async () => {
  const app = await startApp(createSandbox());
  expect((await send(app, '/', {})).headers['content-security-policy']).toMatch(
    /default-src 'none'; script-src 'self';/,
  );
  for (const path of [
    '/../../assets/icon.svg',
    '/assets/..%2f..%2f..%2fassets/icon.svg',
    '/assets/../../../assets/icon.svg',
  ]) {
    expect((await send(app, path, {})).statusCode).toBe(404);
  }
});

test('calls are validated', async () => {
  const app = await startApp(createSandbox());
  await expect(app.call('constructor')).rejects.toThrow('no call named');
  await expect(app.call('desktop.revealPath', { path: '/' })).rejects.toThrow('no call named');
  await expect(app.call('preferences.setAlerts', { rate: 99 })).rejects.toThrow('"rate" is not valid');
});
