import { expect, test } from 'vitest';
import { bash, runHeadless, startHeadless } from '../support/claude-client';
import { createSandbox } from '../support/sandbox';
import { launchTray } from '../support/tray-app';

// Needs no X11 tool, so it is the desktop test that macOS and Windows run.
test('a request is answered in the popup, and a change made with the app closed is undone', async () => {
  const sandbox = await createSandbox().install();
  sandbox.configure({ alerts: { muted: true } });
  const { DISPLAY, XAUTHORITY } = process.env;
  const tray = await launchTray(sandbox, { env: { DISPLAY, XAUTHORITY } });
  const client = await startHeadless(sandbox, { steps: [bash('echo open > notes.txt')] });
  await tray.popup.getByRole('button', { name: 'Allow once' }).click();
  await client.done;
  expect(sandbox.read('notes.txt')).toBe('open\n');

  tray.child.kill();
  await tray.done;
  const { sessionId } = await runHeadless(sandbox, { steps: [bash('echo closed > notes.txt')], allow: ['Bash'] });
  expect(sandbox.read('notes.txt')).toBe('closed\n');
  expect((await sandbox.cli(['undo', '--session', sessionId, '--yes'])).code).toBe(0);
  expect(sandbox.read('notes.txt')).toBe('open\n');
});
