import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handlerFor } from '../../src/agents/claude/own-handlers';
import { createSandbox } from '../support/sandbox';

test('the handler for Windows without bash hands the event and the payload to the helper, and is silent without it', async () => {
  const sandbox = createSandbox();
  const folder = "it's ‘$(my)’ 数据";
  const { command } = handlerFor({ shell: 'powershell', folder, underHome: true }, 'PreToolUse');
  const env = { PATH: process.env.PATH, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
  const run = () =>
    sandbox.start('pwsh', ['-NoProfile', '-NonInteractive', '-Command', command], { env, input: '{"a":"好"}' }).done;

  expect(await run()).toEqual({ code: 0, stdout: '', stderr: '' });
  // cmd.exe cannot run here, so a shell script stands where the batch file would.
  sandbox.write(join(sandbox.home, folder, 'hooktray-hook.cmd'), '#!/bin/sh\necho "$1 $(cat)"\n', { mode: 0o755 });
  expect(await run()).toEqual({ code: 0, stdout: 'PreToolUse {"a":"好"}\n', stderr: '' });
});
