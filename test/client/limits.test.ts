import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, runHeadless } from '../support/claude-client';
import { attendedApp } from '../support/requests';

test('the client takes back a request that outlasts its 24 hours, and nothing is granted', async () => {
  // Hooktray must not be the one that gives up.
  const { sandbox, shown } = await attendedApp({ alerts: { handBackSeconds: 300 } });
  const settings = JSON.parse(sandbox.read(sandbox.settingsFile));
  const [handler] = settings.hooks.PermissionRequest[0].hooks;
  expect(handler.timeout).toBe(24 * 3_600);
  handler.timeout = 1;
  sandbox.write(sandbox.settingsFile, JSON.stringify(settings));

  const { results } = await runHeadless(sandbox, { steps: [bash('touch x')] });
  expect([results[0].isError, existsSync(join(sandbox.project, 'x'))]).toEqual([true, false]);
  await expect.poll(shown).toBeUndefined();
});
