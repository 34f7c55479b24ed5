import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startApp } from '../support/served-app';
import { command, PROJECT_FILE, pretty, withHook } from '../support/settings';
import { createWindowsSandbox, onWindows } from '../support/windows';

function brief({ stdout, stderr }) {
  expect(stderr).toBe('');
  return JSON.parse(stdout).map(({ severity, rule }) => `${severity} ${rule}`);
}

test('the doctor finds scripts as Git Bash would, and reads commands as PowerShell without it', async () => {
  const sandbox = createWindowsSandbox({ projectName: 'my 项目' });
  sandbox.write('good.js', 'void 0;\r\n');
  sandbox.write('plain.sh', '#!/bin/sh\r\ntrue\r\n');
  sandbox.write('bad.js', 'const a = ;\r\n');
  sandbox.write('tool.exe', '\0');
  const [windows, gitBash] = [onWindows(sandbox.project), `/z${sandbox.project}`];
  const cases = [
    [`node "${windows}\\GOOD.js"`],
    [`node "${gitBash}/good.js"`],
    ['"$CLAUDE_PROJECT_DIR/plain.sh"'],
    ['"$CLAUDE_PROJECT_DIR"/tool'],
    ['/usr/bin/true'],
    ['node //server/share/a.js'],
    [`node "${gitBash}/gone.js"`, 'error script-missing'],
    [`node.exe "${windows}\\bad.js"`, 'error script-syntax'],
    ['node C:\\hooks\\a.js', 'error backslash-path'],
  ];
  const hooks = withHook(
    'Stop',
    cases.map(([text]) => command(text)),
  );
  sandbox.write(PROJECT_FILE, pretty(hooks));
  // The doctor only asks whether Git Bash is there.
  const env = { CLAUDE_CODE_GIT_BASH_PATH: `${windows}\\tool.exe` };
  const named = `${windows.replace('Z:', 'z:')}\\.Claude\\Settings.json`;
  expect(brief(await sandbox.cli(['doctor', '--json', named], { env }))).toEqual(
    cases.flatMap(([, found]) => found ?? []),
  );
  expect(brief(await sandbox.cli(['doctor', '--json']))).toEqual(['error needs-git-bash', 'error needs-git-bash']);
});

test("the bench runs a program from a session's PATH, and stops one that hangs", async () => {
  const sandbox = await createWindowsSandbox({ projectName: 'my 项目' }).install();
  const app = await startApp(sandbox);
  const project = onWindows(sandbox.project);
  const run = (program, args, more = {}) =>
    app.call('hooks.runTrial', {
      id: '',
      payload: '{"a": "你好"}',
      project,
      hook: { event: 'PreToolUse', handler: command(program, { args, ...more }) },
    });
  const echo = 'process.stdin.pipe(process.stderr); console.log(process.argv[1]); process.exitCode = 2';
  const blocked = { stdout: `${project}\n`, stderr: '{"a":"你好"}\n', outcome: { effect: 'blocks' } };
  expect(await run('node', ['-e', echo, '${CLAUDE_PROJECT_DIR}'])).toMatchObject(blocked);

  const folder = (await run('node', ['-p', 'path.dirname(process.execPath)'])).stdout.trim();
  const PATH = `/${folder[0].toLowerCase()}${folder.slice(2).replaceAll('\\', '/')}:/usr/bin`;
  await sandbox.hook('UserPromptSubmit', { prompt: 'go' }, { env: { PATH } });
  expect(await run('node', ['-e', 'setInterval(() => {}, 1000)'], { timeout: 0.5 })).toMatchObject({
    stoppedBy: 'timeout',
  });
  sandbox.write('a.cmd', '@echo off\r\n');
  expect(await run(`${project}\\a.cmd`, [])).toMatchObject({ code: null, outcome: { effect: 'error' } });

  const [windowId, drafts] = [crypto.randomUUID(), { project, byPath: {} }];
  await app.call('hooks.keepDrafts', { windowId, drafts });
  expect(await app.call('hooks.takeDrafts', { windowId: crypto.randomUUID() })).toEqual(drafts);
  expect(existsSync(join(sandbox.data, 'diagnostics.log'))).toBe(false);
});
