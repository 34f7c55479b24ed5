import { expect, test } from 'vitest';
import { terminalAddress } from '../../../src/features/sessions/terminal/address';
import { macos } from '../../../src/features/sessions/terminal/macos';
import { windows } from '../../../src/features/sessions/terminal/windows';
import { fakePrograms } from '../../support/fake-programs';
import { createSandbox } from '../../support/sandbox';

const TERMINAL = { bundleId: 'com.apple.Terminal' };

test('the address holds only well-formed parts', () => {
  expect(terminalAddress({ TMUX: '/tmp/a,b/default,99,0', TMUX_PANE: '%3' }, 42)).toEqual({
    pid: 42,
    tmux: { socket: '/tmp/a,b/default', pane: '%3' },
  });
  expect(terminalAddress({ TMUX: '/s,1,0', TMUX_PANE: '; kill-server' })).toEqual({});
});

test('macOS raises the app and picks the tab by its tty, and scripts only terminals it knows', async () => {
  const calls = fakePrograms(createSandbox(), { open: '', ps: 'ttys004', osascript: '' });
  await macos.raise(42, TERMINAL);
  await macos.raise(42, { bundleId: 'other" & x' });
  expect(calls().map(({ program, args }) => [program, args.at(-1)])).toEqual([
    ['open', 'com.apple.Terminal'],
    ['ps', '42'],
    ['osascript', '/dev/ttys004'],
    ['open', 'other" & x'],
  ]);
});

test.each([
  ['com.apple.Terminal', '/dev/ttys004', true],
  ['com.apple.Terminal', '/dev/ttys005', false],
  ['com.apple.Safari', '/dev/ttys004', false],
])('on macOS with %s in front and the tab %s selected, in front is %s', async (front, osascript, expected) => {
  fakePrograms(createSandbox(), { lsappinfo: `"CFBundleIdentifier"="${front}"`, ps: 'ttys004', osascript });
  expect(await macos.isInFront(42, TERMINAL)).toBe(expected);
});

test('Windows walks up from the client to a process with a window', async () => {
  const calls = fakePrograms(createSandbox(), { powershell: '' });
  await windows.raise(42, {});
  expect(calls()[0].args.at(-1)).toMatch(/^\$id = 42\n.*MainWindowHandle.*AppActivate.*ParentProcessId/s);
});
