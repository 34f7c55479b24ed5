import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../../support/guard-world';

function setUp() {
  const { sandbox, judgeTool } = createWorld();
  const matched = async (skill, args = undefined) =>
    (await judgeTool('Skill', { skill, args })).findings.map((finding) => finding.matched);
  return { sandbox, matched };
}

test('a skill is found where the client finds it', async () => {
  const { sandbox, matched } = setUp();
  const plugin = join(sandbox.home, 'plugins/kit');
  const install = { installPath: plugin, entryDeclarations: { relativeSource: './own' } };
  const installed = { version: 2, plugins: { 'kit@market': [install], 'own@local': [install] } };
  const markets = { local: { source: { source: 'directory', path: sandbox.home } } };
  sandbox.write(join(sandbox.claude, 'plugins/known_marketplaces.json'), JSON.stringify(markets));
  sandbox.write(join(sandbox.claude, 'plugins/installed_plugins.json'), JSON.stringify(installed));
  const files = {
    mine: join(sandbox.claude, 'skills/mine/SKILL.md'),
    shared: '.claude/skills/shared/SKILL.md',
    'ops:wipe': '.claude/commands/ops/wipe.md',
    'own:edit': join(sandbox.home, 'own/commands/edit.md'),
    'kit:tidy': join(plugin, 'skills/tidy/SKILL.md'),
  };
  for (const [name, file] of Object.entries(files)) sandbox.write(file, `!\`git branch -D ${name}\``);
  for (const name of Object.keys(files)) expect(await matched(name)).toEqual([`git branch -D ${name}`]);
  expect(await matched('tidy')).toEqual([]);
  expect(await matched('built-in')).toEqual([]);
});

test('only what the client runs counts, with its arguments filled in', async () => {
  const { sandbox, matched } = setUp();
  const lines = [
    '\uFEFF---',
    'name: "reset"',
    'arguments: [folder]',
    '---',
    'Never run `rm -rf /`. Careful!`git clean -fd`',
    '!`cd /tmp`',
    '!`rm -r $folder` and !`git $1 $ARGUMENTS[2]`',
    '```!',
    '# first',
    'cat .env',
    '```',
  ];
  sandbox.write('.claude/skills/start-over/SKILL.md', lines.join('\r\n'));
  expect(await matched('reset', 'dist log -1')).toEqual(['cat .env']);
  expect(await matched('start-over', '"data" reset --hard')).toEqual(['git reset --hard', 'rm -r data', 'cat .env']);
});
