import { expect, test } from 'vitest';
import { photograph, startTray, windowTitled, xdotool } from '../support/desktop';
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

test('closing the window asks first while a form is open or an edit is unsaved', async () => {
  const sandbox = await createSandbox().install();
  const tray = await startTray(sandbox, { args: [] });
  const window = await tray.mainWindow();
  // With no listener, the driver would answer in the person's place.
  window.on('dialog', () => {});
  const click = (name) => window.getByRole('button', { name, exact: true }).last().click();
  const windows = () => windowTitled(tray.child.pid, 'Hooktray')?.split('\n') ?? [];
  const press = (id, key) => xdotool('windowactivate', '--sync', id, 'key', key);
  await window.getByRole('navigation').getByText('Hooks').click();
  await expect.poll(windows).toHaveLength(1);
  const [main] = windows();
  const closeAndStay = async () => {
    press(main, 'alt+F4');
    await expect.poll(windows).toHaveLength(2);
    press(
      windows().find((id) => id !== main),
      'Escape',
    );
    await expect.poll(windows).toEqual([main]);
  };

  await click('Add a hook');
  await window.getByRole('textbox', { name: 'Command' }).fill('echo kept');
  await closeAndStay();
  await click('Apply');
  await closeAndStay();
  await click('Review and save');
  await click('Save');
  await window.getByRole('dialog').waitFor({ state: 'detached' });
  expect(sandbox.read(sandbox.settingsFile)).toContain('echo kept');
  press(main, 'alt+F4');
  await expect.poll(windows).toEqual([]);
});
