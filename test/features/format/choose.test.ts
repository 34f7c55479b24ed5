import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { chooseTool, kindOf } from '../../../src/features/format/choose';
import { createSandbox } from '../../support/sandbox';

const json = JSON.stringify;
const RUFF_LINT = '[tool.ruff.lint]\nselect = ["F"]\n';

test.each([
  ['a configuration', { '.prettierrc': '{}' }, 'src/a.ts', 'prettier in .'],
  ['a key in package.json', { 'package.json': json({ prettier: {} }) }, 'a.css', 'prettier in .'],
  ['package.json with a BOM', { 'package.json': `\uFEFF${json({ prettier: {} })}` }, 'a.css', 'prettier in .'],
  ['a script called prettier', { 'package.json': json({ scripts: { prettier: 'x' } }) }, 'a.ts', undefined],
  ['a dependency', { 'package.json': json({ devDependencies: { prettier: '3' } }) }, 'a.ts', 'prettier in .'],
  ['the nearer of two', { '.prettierrc': '', 'web/biome.json': '{}' }, 'web/src/a.ts', 'biome in web'],
  ['not a sibling package', { '.prettierrc': '', 'web/biome.json': '{}' }, 'api/a.ts', 'prettier in .'],
  [
    'a configuration over a nearer dependency',
    { 'biome.json': '{}', 'web/package.json': json({ devDependencies: { prettier: '3' } }) },
    'web/a.ts',
    'biome in .',
  ],
  ['Prettier for Markdown beside Biome', { 'biome.json': '{}', '.prettierrc': '' }, 'a.md', 'prettier in .'],
  [
    'Prettier where Biome only lints',
    { 'biome.json': json({ formatter: { enabled: false } }), '.prettierrc': '' },
    'a.ts',
    'prettier in .',
  ],
  [
    'Biome with its formatter off for one language',
    { 'biome.json': json({ css: { formatter: { enabled: false } } }), '.prettierrc': '' },
    'a.ts',
    'biome in .',
  ],
  ['Ruff past a nearer Prettier', { 'ruff.toml': '', 'web/.prettierrc': '' }, 'web/a.py', 'ruff in .'],
  ['Black where Ruff only lints', { 'pyproject.toml': `${RUFF_LINT}[tool.black]\n` }, 'a.py', 'black in .'],
  [
    'Black as a dependency',
    { 'pyproject.toml': `[dependency-groups]\ndev = ["black>=24"]\n${RUFF_LINT}` },
    'a.py',
    'black in .',
  ],
  [
    "Ruff despite isort's profile",
    { 'pyproject.toml': `${RUFF_LINT}[tool.isort]\nprofile = "black"\n` },
    'a.py',
    'ruff in .',
  ],
  [
    'Ruff that is set up to format',
    { 'pyproject.toml': '[tool.black]\r\n[tool.ruff.format]\r\n' },
    'a.py',
    'ruff in .',
  ],
  ['requirements with CRLF', { 'requirements-dev.txt': 'blacken-docs\r\nruff\r\n' }, 'a.py', 'ruff in .'],
  ['a pre-commit hook', { '.pre-commit-config.yaml': 'hooks:\n  - id: black\n' }, 'a.pyi', 'black in .'],
  ['nothing for bare Python', { 'pyproject.toml': '[project]\nname = "blackjack"\n' }, 'a.py', undefined],
  ['gofmt with no sign', {}, 'a.go', 'gofmt in .'],
  ['nothing for bare C', {}, 'a.c', undefined],
  ['clang-format', { 'lib/.clang-format': '' }, 'lib/a.HPP', 'clang-format in lib'],
  ['shfmt by its own keys', { '.editorconfig': '[*]\nswitch_case_indent = true\n' }, 'a.sh', 'shfmt in .'],
  [
    "no shfmt for an editor's settings, where it is not installed",
    { '.editorconfig': '[*.sh]\nindent_size = 2\n' },
    'a.sh',
    undefined,
  ],
  ['nothing from above the project', { '../.prettierrc': '' }, 'a.ts', undefined],
])('chooses %s', (_, files, file, expected) => {
  const sandbox = createSandbox();
  for (const [path, content] of Object.entries(files)) sandbox.write(path, content);
  const question = { file: join(sandbox.project, file), kind: kindOf(file, ''), root: sandbox.project };

  const choice = chooseTool({ ...question, stage: 'format', env: () => ({}), off: [] });

  expect(choice && `${choice.id} in ${relative(sandbox.project, choice.folder) || '.'}`).toBe(expected);
});

test.each([
  ['#!/usr/bin/env bash\n', 'sh'],
  ['#!/bin/sh -e\r\n', 'sh'],
  ['#!/usr/bin/env fish\n', ''],
  ['all: sh\n', ''],
])('a file with no extension that starts %j is of kind %j', (source, kind) => {
  expect(kindOf('/p/bin/deploy', source)).toBe(kind);
});
