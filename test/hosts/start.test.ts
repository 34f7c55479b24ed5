import { once } from 'node:events';
import { cpSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, ROOT } from '../support/sandbox';
import { startApp } from '../support/served-app';

test.each([
  ['There is no display', () => ({})],
  ['Electron is not installed', (sandbox) => ({ DISPLAY: ':none', ELECTRON_OVERRIDE_DIST_PATH: sandbox.root })],
  [
    'Electron could not start',
    (sandbox) => {
      sandbox.write(join(sandbox.root, 'electron'), '#!/bin/sh\nexit 127\n', { mode: 0o755 });
      return { DISPLAY: ':none', ELECTRON_OVERRIDE_DIST_PATH: sandbox.root };
    },
  ],
])('`hooktray` says "%s" and serves the browser UI', async (reason, envFor) => {
  const sandbox = createSandbox();
  const app = await startApp(sandbox, { args: [], env: envFor(sandbox) });
  expect(app.output.stdout).toContain(reason);
  expect(await (await fetch(app.origin)).text()).toContain('<title>Hooktray</title>');
});

test('mistakes exit non-zero with a message', async () => {
  const sandbox = createSandbox();
  const { port } = new URL((await startApp(sandbox)).origin);
  const failure = (pattern) => ({ code: 1, stderr: expect.stringMatching(pattern) });
  expect(await sandbox.cli(['instal'])).toMatchObject(failure(/unknown command 'instal'/));
  expect(await sandbox.cli(['serve', '--port', 'http'])).toMatchObject(failure(/0 to 65535/));
  expect(await sandbox.cli(['serve'])).toMatchObject(failure(/already running/));
  expect(await createSandbox().cli(['serve', '--port', port])).toMatchObject(failure(/is in use/));
});

test('a download of Electron that fails gives its reason', async () => {
  const sandbox = createSandbox();
  const mirror = createServer((_, response) => response.writeHead(404).end());
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  sandbox.onCleanup(() => mirror.close());
  // A copy of the app, since the checkout's own Electron may have been downloaded already.
  const copy = join(sandbox.root, 'app');
  const electron = realpathSync(join(ROOT, 'node_modules/electron'));
  for (const folder of ['out', 'assets']) cpSync(join(ROOT, folder), join(copy, folder), { recursive: true });
  for (const name of ['index.js', 'install.js', 'package.json', 'checksums.json'])
    cpSync(join(electron, name), join(copy, 'node_modules/electron', name));
  const env = {
    DISPLAY: ':none',
    NODE_PATH: [join(electron, 'node_modules'), join(ROOT, 'node_modules')].join(':'),
    ELECTRON_MIRROR: `http://127.0.0.1:${mirror.address().port}/`,
  };
  const { output } = sandbox.start(process.execPath, [join(copy, 'out/node/cli.cjs')], { env });
  await expect.poll(() => output.stderr).toMatch(/404.*\n.*set ELECTRON_MIRROR/);
});
