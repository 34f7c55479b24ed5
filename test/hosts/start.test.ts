import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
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
