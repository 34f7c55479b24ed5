import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Disk } from '../../../src/features/guard/disk';
import { judge } from '../../../src/features/guard/judge';
import { shellCall } from '../../../src/features/guard/read-call';
import { MAX_SEARCHED_ENTRIES } from '../../../src/features/guard/rules/reach';
import { callContextOf, isProtectedFile, policyOf } from '../../../src/features/guard/verdicts';
import { findProject } from '../../../src/store/projects';
import { createWorld } from '../../support/guard-world';

function protecting(pattern, more = {}, config = {}) {
  const world = createWorld({ rules: [{ kind: 'path', pattern, ...more }], ...config });
  world.sandbox.write('config/prod 配置.yml', 'x');
  world.sandbox.write('config/dev.yml', 'x');
  return world;
}

async function expectAll(decide, expected, commands) {
  for (const command of commands) expect.soft(await decide(command), command).toBe(expected);
}

describe.each([
  'config/prod 配置.yml',
  './config/prod*',
  'prod 配置.yml',
  '**/prod*.{yml,json}',
  '~/project/config/prod 配置.yml',
])('the pattern %s', (pattern) => {
  test('holds against every way to change the file', async () => {
    const { decide, judgeTool, sandbox } = protecting(pattern);
    symlinkSync('config', join(sandbox.project, 'settings'));
    symlinkSync('config/prod 配置.yml', join(sandbox.project, 'alias.yml'));
    symlinkSync('../config', join(sandbox.project, 'src/up'));
    sandbox.write('overlay/prod 配置.yml', 'y');
    const file = '"config/prod 配置.yml"';
    await expectAll(decide, 'deny', [
      ...[
        'echo x >',
        'echo x >>',
        'ls &>',
        'ls 2>',
        'echo | tee -a',
        'sed -i s/a/b/',
        'cp README.md',
        'mv README.md',
      ].map((start) => `${start} ${file}`),
      ...['rm', 'truncate -s0', 'chmod 777', 'ln -sf README.md', 'curl -o', 'git checkout --', 'prettier --write'].map(
        (start) => `${start} ${file}`,
      ),
      `mv ${file} old.yml`,
      `dd if=README.md of=${file}`,
      'rm -r config',
      'mv config old',
      'rm config/*.yml',
      'rm settings/*',
      'rm -r settings/',
      'sed -i s/a/b/ config/*',
      'find . -name "*.yml" -exec sed -i s/a/b/ {} +',
      'cp overlay/* config',
      'cp -r overlay/. config',
      'rsync -a overlay/ config/',
      'cd src && echo > ../config/prod\\ 配置.yml',
      'echo > ~/project/config/"prod 配置.yml"',
      'echo > alias.yml',
      'echo > settings/"prod 配置.yml"',
      'echo > src/up/../config/"prod 配置.yml"',
      `python3 -c 'open(${file}, "a")'`,
    ]);
    for (const path of ['config/prod 配置.yml', 'alias.yml', 'settings/prod 配置.yml', 'src/../config/prod 配置.yml']) {
      const full = `${sandbox.project}/${path}`;
      for (const [tool, field] of [
        ['Write', 'file_path'],
        ['Edit', 'file_path'],
        ['NotebookEdit', 'notebook_path'],
      ]) {
        expect.soft((await judgeTool(tool, { [field]: full })).decision, `${tool} ${path}`).toBe('deny');
      }
    }
  });

  test('leaves reading and the neighbours alone', async () => {
    const { decide, sandbox } = protecting(pattern);
    symlinkSync('config/prod 配置.yml', join(sandbox.project, 'alias.yml'));
    await expectAll(decide, null, [
      'cat config/*',
      'cp "config/prod 配置.yml" /tmp/copy.txt',
      'echo > config/dev.yml',
      'rm config/d*',
      'rm alias.yml',
      'cp README.md config',
      'cp -r docs/. config',
      'cp docs/* config',
      'sed -i s/a/b/ c*',
      'rm -rf dist node_modules',
      'find . -name "*.yml" -not -path "./config/*" -delete',
    ]);
  });
});

test('files chosen at run time are asked about when a protected one may be among them', async () => {
  const { decide } = protecting('config/dev.yml');
  expect(await decide('grep -rl old . | xargs sed -i s/old/new/')).toBe('ask');
  expect(await decide('echo > config/$NAME.yml')).toBe('ask');
  await expectAll(decide, null, [
    'git ls-files "*.ts" | xargs sed -i s/a/b/',
    'rg -l a -t ts | xargs sed -i s/a/b/',
    'cd config && curl -O "$URL"',
  ]);
  expect(await decide('grep -rl old src | xargs sed -i s/old/new/')).toBe(null);
});

test('a protected folder covers new files, and a pattern that reaches into it', async () => {
  const { decide } = protecting('./config');
  await expectAll(decide, 'deny', [
    'touch config/new',
    'cp README.md config',
    'rm */dev.yml',
    'rmdir config',
    'tar xf a.tar -C config',
    'tool -o config/x',
  ]);
  await expectAll(decide, null, ['touch config2', 'ls config', 'mkdir -p config']);
});

test('a rule that stops reading holds for Read, Grep and Bash', async () => {
  const { decide, judgeTool, sandbox } = protecting('config/dev.yml', { reads: true });
  const file = join(sandbox.project, 'config/dev.yml');
  const decideTool = async (name, input) => (await judgeTool(name, input)).decision;
  expect(await decideTool('Read', { file_path: file })).toBe('deny');
  expect(await decideTool('Grep', { pattern: 'x', path: file })).toBe('deny');
  expect(await decideTool('Grep', { pattern: 'x', output_mode: 'content' })).toBe('deny');
  expect(await decideTool('Grep', { pattern: 'x', output_mode: 'content', glob: '*.{yml,json}' })).toBe('deny');
  expect(await decideTool('Grep', { pattern: 'x', output_mode: 'content', glob: '*.ts' })).toBe(null);
  expect(await decideTool('Grep', { pattern: 'x' })).toBe(null);
  await expectAll(decide, 'deny', ['cat config/dev.yml', 'head config/*', 'grep -r x .', 'cp -r config /tmp/c']);
  await expectAll(decide, null, ['grep -r x src', 'grep -r x . --exclude-dir=config', 'ls -l config/dev.yml']);
});

test('the built-in rules hold for the file tools', async () => {
  const { judgeTool, sandbox } = createWorld();
  for (const [tool, path, rule] of [
    ['Read', '.env', 'read-secrets'],
    ['Read', '../.ssh/id_ed25519', 'read-secrets'],
    ['Read', '../.hooktray/backups/x', 'read-secrets'],
    ['Read', '.env.example', undefined],
    ['Read', 'node_modules/pkg/.env', undefined],
    ['Edit', '.env', 'env-files'],
    ['Write', '.env.local', undefined],
    ['Write', '../.ssh/id_rsa', 'credentials'],
    ['Write', '.git/HEAD', 'git-folder'],
    ['Write', '.git/hooks/pre-push', 'git-internals'],
    ['Edit', '../.claude/settings.json', 'claude-settings'],
    ['Write', '../.claude/plans/a.md', undefined],
    ['Write', '../.hooktray/config.json', 'hooktray'],
  ]) {
    const { findings } = await judgeTool(tool, { file_path: join(sandbox.project, path) });
    expect.soft(findings[0]?.rule, `${tool} ${path}`).toBe(rule);
  }
});

test('settings that are a symlink into dotfiles are protected there too', async () => {
  const { judge, sandbox } = createWorld();
  mkdirSync(join(sandbox.project, 'dotfiles'));
  renameSync(sandbox.settingsFile, join(sandbox.project, 'dotfiles/claude.json'));
  symlinkSync(join(sandbox.project, 'dotfiles/claude.json'), sandbox.settingsFile);
  expect((await judge('echo {} > dotfiles/claude.json')).findings[0].rule).toBe('claude-settings');
});

test('a dangling link and a loop of links are followed as far as they go', async () => {
  const { decide, sandbox } = protecting('./future.txt');
  symlinkSync('future.txt', join(sandbox.project, 'dangling'));
  symlinkSync('loop', join(sandbox.project, 'loop'));
  expect(await decide('echo > dangling')).toBe('deny');
  expect(await decide('echo > loop/x')).toBe(null);
});

test('case counts only where the file system says so', async () => {
  const { decide, sandbox } = protecting('config/dev.yml');
  expect(await decide('echo > CONFIG/Dev.yml')).toBe(null);
  // The guard asks whether the project answers to another spelling of its name.
  symlinkSync(sandbox.project, join(sandbox.home, 'projecT'));
  await expectAll(decide, 'deny', ['echo > CONFIG/Dev.yml', 'rm -rf .GIT', 'rm -r Config']);
});

test('brackets in a pattern may be a real name', async () => {
  const { decide } = protecting('app/[id]/page.tsx');
  await expectAll(decide, 'deny', ['echo > "app/[id]/page.tsx"', 'rm app/[id]/page.tsx']);
});

test('an exception leaves one file of a protected folder out', async () => {
  const { decide, engine, sandbox } = protecting(
    'config/',
    {},
    { exceptions: [{ rule: 'path:config/', pattern: 'config/dev.yml' }] },
  );
  expect(await decide('echo > config/dev.yml')).toBe(null);
  expect(await decide('rm config/*')).toBe('deny');
  const project = findProject(sandbox.project, sandbox.home);
  const isProtected = (path) => isProtectedFile(engine.store, project, join(sandbox.project, path));
  expect(['config/dev.yml', 'config/other.yml', '.env', 'src/index.ts'].map(isProtected)).toEqual([
    false,
    true,
    true,
    false,
  ]);
});

test('a delete with too many files to search for secrets is asked about', async () => {
  const { engine, sandbox, decide } = createWorld();
  const disk = new Disk();
  const [entry] = await disk.list(join(sandbox.project, 'docs'));
  disk.list = async () => Array(MAX_SEARCHED_ENTRIES + 1).fill(entry);
  const project = findProject(sandbox.project, sandbox.home);
  const context = { ...callContextOf(engine.store, { cwd: sandbox.project, project, env: {} }), disk };
  const { findings } = await judge(shellCall('rm -r docs'), context, policyOf(engine.store, project));
  expect(findings).toMatchObject([{ rule: 'unreadable', decision: 'ask' }]);
  expect(await decide('rm -r docs')).toBe(null);
});
