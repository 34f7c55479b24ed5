import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { payloadOf, sendHook } from '../../support/hooks';
import { createSandbox } from '../../support/sandbox';
import { startApp } from '../../support/served-app';

const PROGRAMS = [
  '.venv/bin/python',
  '.venv/bin/ruff',
  'bin/direnv',
  'bin/mise',
  'bin/node',
  'bin/gofmt',
  '.envrc',
  'data/.conda/bin/python',
  'data/.conda/etc/conda/activate.d/a.sh',
];
const SIGNS = ['.venv/pyvenv.cfg', 'data/.conda/conda-meta/history', 'mise.toml', '.nvmrc', 'ruff.toml', 'go.mod'];

test("before any session, an app with a bare PATH finds what the person's login shell does", async () => {
  const sandbox = createSandbox();
  const gofmt = sandbox.write('../go/bin/gofmt', '', { mode: 0o755 });
  for (const profile of ['.profile', '.zshrc']) sandbox.write(`../${profile}`, 'PATH=$HOME/go/bin:$PATH');
  sandbox.write('go.mod', '');
  const app = await startApp(sandbox);
  await app.call('app.addProject', { folder: sandbox.project });
  expect((await app.call('projects.detect', { root: sandbox.project })).tools).toMatchObject([{ program: gofmt }]);
});

test('no hook, offer, detection or preview starts a program until the project is switched on', async () => {
  const sandbox = await createSandbox().install();
  const { project: root } = sandbox;
  const trace = join(sandbox.root, 'ran');
  for (const path of PROGRAMS) sandbox.write(path, `#!/bin/sh\necho ${path} >> ${trace}\n`, { mode: 0o755 });
  for (const path of SIGNS) sandbox.write(path, '');
  sandbox.configure({ backups: { enabled: false } });
  const app = await startApp(sandbox);
  const env = { PATH: `${root}/bin:${sandbox.env.PATH}`, CLAUDE_ENV_FILE: join(sandbox.root, 'env.sh') };
  const send = (event, fields) => sendHook(sandbox, payloadOf(sandbox, event, fields), { env });
  const previewAll = () =>
    Promise.all([root, join(root, 'data')].map((folder) => app.call('projects.preview', { root, folder })));

  await send('SessionStart', { source: 'startup' });
  await send('UserPromptSubmit', { prompt: 'go' });
  await send('CwdChanged', { new_cwd: join(root, 'data') });
  for (const path of ['a.py', 'a.go']) {
    await send('PostToolUse', { tool_name: 'Write', tool_input: { file_path: sandbox.write(path, 'a') } });
  }
  await send('Stop');
  await app.call('projects.detect', { root });
  await previewAll();
  expect(existsSync(trace)).toBe(false);

  await app.call('projects.setEnvironment', { root, changes: { enabled: true } });
  await previewAll();
  expect(sandbox.read(trace).split('\n')).toEqual(
    expect.arrayContaining(['bin/direnv', 'bin/mise', '.venv/bin/python', 'data/.conda/etc/conda/activate.d/a.sh']),
  );
});
