import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, installPackage } from '../../support/projects';
import { createSandbox } from '../../support/sandbox';

const configOf = (sandbox) => JSON.parse(sandbox.read(join(sandbox.data, 'config.json')));

test('enable and disable switch the repository around a folder, and keep its other settings', async () => {
  const sandbox = createSandbox();
  git(sandbox, 'init', '-q');
  sandbox.write('web/.prettierrc', '{}');
  sandbox.write('web/.nvmrc', '999');
  installPackage(sandbox, 'prettier');
  const other = { '/other': { enabled: true, note: 'kept' } };
  sandbox.configure({ format: { projects: other } });

  const format = await sandbox.cli(['enable', 'format', 'web', '--timing', 'turn', '--lint-fixes']);
  const env = await sandbox.cli(['enable', 'env'], { cwd: join(sandbox.project, 'web') });
  const off = await sandbox.cli(['disable', 'format']);

  expect(format.stdout).toMatch(
    /is on for .*project, when the turn ends\.\n {2}Prettier \(web\/\.prettierrc\): \/.*prettier\n$/,
  );
  expect(env.stdout).toMatch(/Node \(web\/\.nvmrc\): Node 999, .* is not installed[\s\S]*node → /);
  expect([format.code, env.code, off.code]).toEqual([0, 0, 0]);
  expect(configOf(sandbox)).toEqual({
    format: { projects: { ...other, [sandbox.project]: { enabled: false, timing: 'turn', lintFixes: true } } },
    environment: { projects: { [sandbox.project]: { enabled: true } } },
  });
});

test.each([
  [['enable', 'lint'], 'Allowed choices are format, env'],
  [['enable', 'format', 'nowhere'], 'There is no folder at'],
  [['enable', 'env', '--timing', 'turn'], 'belong to "enable format"'],
  [['enable', 'format'], '"format.projects"'],
])('%j fails with a reason, and a mistyped entry of another project is not overwritten', async (args, reason) => {
  const sandbox = createSandbox();
  const config = { format: { projects: { '/other': { timing: 'sometimes' } } } };
  sandbox.configure(config);
  expect(await sandbox.cli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
  expect(configOf(sandbox)).toEqual(config);
});
