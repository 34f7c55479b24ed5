import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { setVariable } from '../../src/features/environment';
import { bash, runHeadless } from '../support/claude-client';
import { createSandbox } from '../support/sandbox';

test("the real client's PowerShell calls get the project's Python and variables, as its Bash calls do", async () => {
  const sandbox = await createSandbox().install();
  sandbox.write('.venv/pyvenv.cfg', 'home = /usr/bin\n');
  sandbox.write('.venv/bin/python', '#!/bin/sh\necho "venv $GREETING"\n', { mode: 0o755 });
  await sandbox.cli(['enable', 'env']);
  setVariable(sandbox.engine().store.db, sandbox.project, { name: 'GREETING', value: "it's $5 你好" });
  const pwsh = dirname(execFileSync('sh', ['-c', 'command -v pwsh'], { encoding: 'utf8' }));
  const { results } = await runHeadless(sandbox, {
    env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1', PATH: `${sandbox.env.PATH}:${pwsh}` },
    allow: ['Bash', 'PowerShell'],
    steps: [{ name: 'PowerShell', input: { command: 'python' } }, bash('python')],
  });
  expect(results.map(({ content }) => content)).toEqual(Array(2).fill("venv it's $5 你好"));
});
