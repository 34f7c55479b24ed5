import { lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alertsSection } from '../../src/features/alerts/settings';
import { Config } from '../../src/store/config';
import { createSandbox } from '../support/sandbox';

test('one bad value falls back alone, and says so', () => {
  const sandbox = createSandbox();
  sandbox.configure({ alerts: { rate: 'fast', muted: true } });
  const { values, problems } = new Config(sandbox.data).inspect(alertsSection);
  expect(values).toEqual({ ...alertsSection.defaults, muted: true });
  expect(problems).toMatchObject([{ en: expect.stringContaining('"alerts.rate"') }]);
});

test('a broken file gives the defaults and is never replaced', async () => {
  const sandbox = createSandbox();
  const config = new Config(sandbox.data);
  sandbox.write(config.file, '{"alerts": {"muted": true,}}');
  expect(config.inspect(alertsSection)).toMatchObject({
    values: alertsSection.defaults,
    problems: [{ en: expect.stringContaining('trailing comma') }],
  });
  await expect(config.update(alertsSection, { rate: 2 })).rejects.toThrow('trailing comma');
  expect(sandbox.read(config.file)).toBe('{"alerts": {"muted": true,}}');
});

test('updates made at once all land in a linked file, in its own style, and outside edits are seen', async () => {
  const sandbox = createSandbox();
  const config = new Config(sandbox.data);
  const real = sandbox.write(join(sandbox.home, 'dotfiles/hooktray.json'), '\uFEFF{\r\n\t"mine": 1\r\n}');
  mkdirSync(sandbox.data);
  symlinkSync(real, config.file);
  await Promise.all([config.update(alertsSection, { rate: 2 }), config.update(alertsSection, { muted: true })]);
  expect(sandbox.read(real)).toBe(
    '\uFEFF{\r\n\t"mine": 1,\r\n\t"alerts": {\r\n\t\t"rate": 2,\r\n\t\t"muted": true\r\n\t}\r\n}',
  );
  expect(lstatSync(config.file).isSymbolicLink()).toBe(true);
  expect(config.read(alertsSection).rate).toBe(2);
  sandbox.write(real, '{"alerts":{"rate":0.5}}');
  expect(config.read(alertsSection).rate).toBe(0.5);
});
