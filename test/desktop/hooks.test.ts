import { expect, test } from 'vitest';
import { photograph, startTray } from '../support/desktop';
import { createSandbox } from '../support/sandbox';
import { command, group, pretty } from '../support/settings';

test("first start offers to switch off a second voice, and the bench runs in the login shell's environment", async () => {
  const sandbox = createSandbox();
  const probe = group(command('echo "$FROM_PROFILE, ${ELECTRON_RUN_AS_NODE:-plain}" >&2; exit 2'));
  const settings = pretty({ hooks: { PreToolUse: [probe], Stop: [group(command('say done'))] } });
  sandbox.write(sandbox.settingsFile, settings);
  sandbox.write('../.bash_profile', 'export FROM_PROFILE=profile\n');
  const window = await (await startTray(sandbox, { args: [], env: { SHELL: '/bin/bash' } })).mainWindow();
  const click = (name) => window.getByRole('button', { name, exact: true }).last().click();

  await click('Connect');
  await window.getByRole('button', { name: 'Switch off' }).scrollIntoViewIfNeeded();
  await photograph('desktop-overlapping-hooks');
  await click('Switch off');
  await click('Save');
  await expect.poll(() => sandbox.read(sandbox.settingsFile)).not.toContain('say done');
  await click('Disconnect');
  await click('Put back');
  await click('Save');
  await expect.poll(() => sandbox.read(sandbox.settingsFile)).toBe(settings);

  await window.getByRole('navigation').getByText('Hooks').click();
  await click('Run');
  await window.getByText('Reason: profile, plain').waitFor();
  await photograph('desktop-hooks');
  await window.getByRole('radio', { name: 'JSON' }).click();
  await window.getByRole('textbox').getByText('"say done"').waitFor();
});
