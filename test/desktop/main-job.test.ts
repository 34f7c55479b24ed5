import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accessibilityViolations } from '../support/browser';
import { bash, startInteractive } from '../support/claude-client';
import {
  notificationsOnScreen,
  openTerminal,
  photograph,
  startTray,
  watchNotifications,
  xdotool,
} from '../support/desktop';
import { createSandbox } from '../support/sandbox';

test('first start connects with one click; then a real request pops up, is spoken, and one click runs the tool', async () => {
  const sandbox = createSandbox({ projectName: 'shop' });
  sandbox.write(sandbox.settingsFile, '{\n  "model": "opus"\n}\n');
  sandbox.configure({ alerts: { notifyTurnsOverSeconds: 0 } });
  const notifications = watchNotifications();
  const tray = await startTray(sandbox, { args: [] });

  const window = await tray.mainWindow();
  await window.getByText('Show the change to').click();
  await window.getByRole('table', { name: 'Changes' }).getByText('PermissionRequest"').first().waitFor();
  expect(sandbox.read(sandbox.settingsFile)).toBe('{\n  "model": "opus"\n}\n');
  await photograph('desktop-first-start');
  await window.getByRole('button', { name: 'Connect', exact: true }).click();
  await window.getByText(/A test event came back through the helper/).waitFor();
  await window.getByRole('button', { name: 'Go to the Inbox' }).click();

  const client = await startInteractive(sandbox, {
    steps: [bash('touch approved.txt'), { text: 'Made the <b>file</b> & left.' }],
  });
  const otherWork = await openTerminal(sandbox, ['cat']);
  await client.prompt('make the file');

  await expect.poll(tray.isPopupVisible).toBe(true);
  await expect.poll(tray.speech.spoken).toEqual(['shop needs your permission']);
  await expect.poll(() => existsSync(tray.speech.sound) && statSync(tray.speech.sound).size).toBeGreaterThan(20_000);
  expect(await tray.popup.getByRole('region', { name: 'What Claude asks for' }).innerText()).toContain(
    'touch approved.txt',
  );
  expect(xdotool('getactivewindow')).toBe(otherWork);
  expect(notificationsOnScreen()).toBe(1);
  expect(await accessibilityViolations(tray.popup)).toEqual([]);
  await photograph('desktop-request');
  expect(existsSync(join(sandbox.project, 'approved.txt'))).toBe(false);

  await tray.clickInPopup('Allow once');

  await expect.poll(() => existsSync(join(sandbox.project, 'approved.txt'))).toBe(true);
  await expect.poll(tray.isPopupVisible).toBe(false);
  await window.getByRole('list', { name: 'Live sessions' }).getByText('Done').waitFor();
  await photograph('desktop-finished');
  await expect
    .poll(() => notifications().at(-1))
    .toMatchObject({
      title: expect.stringMatching(/^shop has finished after/),
      body: 'Made the &lt;b&gt;file&lt;/b&gt; &amp; left.',
    });
  expect(tray.speech.spoken()).toHaveLength(1);
});
