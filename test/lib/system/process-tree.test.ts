import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createSandbox } from '../../support/sandbox';

// Wine's taskkill has no /t, so a stand-in notes what Windows would be asked.
test("on Windows, the system's taskkill gets the tree of a child that runs, and never an id that is free again", async () => {
  const sandbox = createSandbox();
  sandbox.write('System32/taskkill.exe', `#!/bin/sh\necho "$@" >> "$0.calls"`, { mode: 0o755 });
  const child = spawn('sleep', ['600']);
  sandbox.onCleanup(() => child.kill());
  vi.stubEnv('SystemRoot', sandbox.project);
  onTestFinished(() => vi.unstubAllEnvs());
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.resetModules();
  const { killTree } = await import('../../../src/lib/system/process-tree').finally(() => platform.mockRestore());

  await Promise.all([once(child, 'exit'), killTree(child)]);
  await killTree(child);

  expect(sandbox.read('System32/taskkill.exe.calls')).toBe(`/pid ${child.pid} /t /f\n`);
});
