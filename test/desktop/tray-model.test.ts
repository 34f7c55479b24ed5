import { expect, test } from 'vitest';
import { trayIcon, trayMenu, trayTooltip } from '../../src/hosts/desktop/tray-model';

function state({ status = 'done', waiting = 0, quiet = null, ...rest } = {}) {
  const sessions = [{ id: 's', project: '/code/shop', branch: 'main', firstPrompt: 'R&D \u202E', status }];
  const overview = { sessions, waiting, quiet: { reason: quiet, changesAt: null }, muted: false, language: 'en' };
  return { overview, connection: 'connected', guardPausedUntil: null, startsAtLogin: false, ...rest };
}

const labels = (changes) => trayMenu(state(changes), {}).map(({ label }) => label);

test.each([
  ['idle', {}],
  ['working', { status: 'working' }],
  ['quiet', { status: 'working', quiet: 'hours' }],
  ['problem', { connection: 'removed', quiet: 'hours' }],
  ['problem', { guardPausedUntil: 1 }],
  ['waiting', { waiting: 2, connection: 'broken' }],
])('the icon is %s for %j', (icon, changes) => {
  expect(trayIcon(state(changes))).toBe(icon);
});

test('the menu names sessions as text, and offers a repair or the end of a pause only when there is one', () => {
  expect(labels()).toContain('Done · shop (main) · R&&D ⟨U+202E⟩');
  expect(labels().join()).not.toMatch(/repair|paused/);
  expect(labels({ connection: 'disabled', guardPausedUntil: 1 }).join()).toMatch(/repair.*Guard paused until/);
  expect(trayTooltip(state({ waiting: 2, status: 'working' }))).toBe('Hooktray · 2 waiting for you · 1 working');
});
