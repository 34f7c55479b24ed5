import { expect, test } from 'vitest';
import { bash, runHeadless } from '../support/claude-client';
import { createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

test.each(['open', 'closed'])('a session with the app %s is recorded, and every hook is silent', async (state) => {
  const sandbox = await createSandbox({ projectName: '我的 project' }).install();
  if (state === 'open') await startApp(sandbox);

  const run = await runHeadless(sandbox, { prompt: 'say hello', steps: [bash('echo hello')], allow: ['Bash'] });

  expect(run.results).toMatchObject([{ content: 'hello', isError: false }]);
  expect(run.hooks.map((hook) => hook.hook_event)).toEqual(
    expect.arrayContaining(['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop']),
  );
  for (const hook of run.hooks) expect(hook).toMatchObject({ exit_code: 0, stdout: '', stderr: '' });
  const { db } = sandbox.engine().store;
  expect(db.all('SELECT id, project, ended_at FROM sessions')).toEqual([
    { id: run.sessionId, project: sandbox.project, ended_at: expect.any(Number) },
  ]);
  expect(db.all('SELECT text FROM prompts')).toEqual([{ text: 'say hello' }]);
});
