import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { bash, startInteractive } from '../support/claude-client';
import {
  desktopEnv,
  notificationsOnScreen,
  openTerminal,
  startTray,
  watchNotifications,
  xdotool,
} from '../support/desktop';
import { payloadOf, sendHook, startHook } from '../support/hooks';
import { createSandbox } from '../support/sandbox';

const pressNext = () => xdotool('key', 'ctrl+alt+shift+n');

test('the hotkey goes from one waiting session to the next: to its request in the popup, or to its page', async () => {
  const sandbox = await createSandbox().install();
  // The hotkeys as version 0.2.0 saved them.
  sandbox.configure({ alerts: { hotkeys: { focus: '', allow: '', deny: 'Control+Alt+Shift+D' } } });
  const tray = await startTray(sandbox);
  for (const session_id of ['first', 'second']) {
    const request = { session_id, tool_name: 'Bash', tool_input: { command: `touch ${session_id}` } };
    startHook(sandbox, payloadOf(sandbox, 'PermissionRequest', request));
    await expect
      .poll(async () => (await tray.call('requests.waiting')).at(-1))
      .toMatchObject({ sessionId: session_id });
  }
  const question = { session_id: 'third', session_title: 'Third', notification_type: 'elicitation_dialog' };
  await sendHook(sandbox, payloadOf(sandbox, 'Notification', question));
  await tray.popup.getByText('1 of 2').waitFor();
  await openTerminal(sandbox, ['cat']);

  pressNext();
  await expect.poll(() => xdotool('getactivewindow')).toBe(tray.popupWindow());
  pressNext();
  await tray.popup.getByText('touch second', { exact: true }).waitFor();
  await tray.call('requests.handBackAll');
  await expect.poll(tray.isPopupVisible).toBe(false);
  pressNext();
  await (await tray.mainWindow()).getByRole('heading', { name: 'Third' }).waitFor();
});

test("a finished alert opens the turn's review, and a reply from there reaches the real client", async () => {
  const sandbox = await createSandbox().install();
  sandbox.configure({ alerts: { notifyTurnsOverSeconds: 0 } });
  watchNotifications();
  const tray = await startTray(sandbox);
  const steps = [bash('echo one > made.txt'), { text: 'Made it.' }, { text: 'You are welcome.' }];
  const client = await startInteractive(sandbox, { steps, args: ['--allowedTools', 'Bash'], env: desktopEnv() });
  await client.prompt('Make a file');
  await expect.poll(notificationsOnScreen).toBe(1);
  execFileSync('dunstctl', ['action']);
  const window = await tray.mainWindow();
  await window.getByRole('option', { name: /made\.txt/ }).waitFor();
  await window.getByRole('textbox', { name: /^Reply to/ }).fill('Thanks a lot');
  await window.keyboard.press('Enter');
  await client.waitFor(/Thanks a lot.*You are welcome/s);

  await window.keyboard.press('Control+1');
  await window.getByRole('listitem').getByText('You are welcome.').waitFor();
  await window.keyboard.press('Alt+ArrowLeft');
  await window.getByRole('heading', { name: 'Review' }).waitFor();
});
