import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { contextOf, directSession, installPackage, link, provide, runIn, switchOn, tool } from '../support/projects';
import { createSandbox, ROOT } from '../support/sandbox';

const HOSTILE_NAME = `-x it's "$(touch hit)" [a] {b,c} 中`;
const SCRIPT = 'const  a = {b:"✔ ⚠ \u200B 你好"}\nif(a){b( "c" )}\n';
const PYTHON = 'def  f( a ):\n  return {"键":a,  "other":[1,2,3,4,5,6,7,8,9,10]}\n';
const PRETTIER = {
  '.prettierrc': 'singleQuote: true',
  '.editorconfig': '[*]\nindent_size = 8',
  '.prettierignore': 'gen',
};
const biomeJson = (more) => JSON.stringify({ javascript: { formatter: { quoteStyle: 'single' } }, ...more });

/** `own` is the formatter's own command, to which the file's name is added. Its configuration excludes `ignored`. */
const FORMATTERS = {
  Prettier: {
    package: ['prettier'],
    own: [join(ROOT, 'node_modules/.bin/prettier'), '--write'],
    files: PRETTIER,
    extension: 'ts',
    messy: SCRIPT,
    broken: 'let a = (',
    ignored: 'gen',
  },
  'Prettier 2': {
    package: ['prettier', { program: 'prettier2' }],
    own: ['prettier2', '--write'],
    files: PRETTIER,
    extension: 'ts',
    messy: SCRIPT,
    broken: 'let a = (',
    ignored: 'gen',
  },
  Biome: {
    package: ['@biomejs/biome'],
    own: [join(ROOT, 'node_modules/.bin/biome'), 'format', '--write'],
    files: { 'biome.json': biomeJson({ files: { includes: ['**', '!gen'] } }) },
    extension: 'ts',
    messy: SCRIPT,
    broken: 'let a = (',
    ignored: 'gen',
  },
  'Biome 1': {
    package: ['@biomejs/biome', { program: 'biome1' }],
    own: ['biome1', 'format', '--write'],
    files: { 'biome.json': biomeJson({ files: { ignore: ['gen'] } }) },
    extension: 'ts',
    messy: SCRIPT,
    broken: 'let a = (',
    ignored: 'gen',
  },
  Ruff: {
    own: ['ruff', 'format', '--no-cache'],
    files: { 'ruff.toml': 'exclude = ["gen"]\n[format]\nquote-style = "single"', '.gitignore': 'scratch/' },
    extension: 'py',
    messy: PYTHON,
    broken: 'a = (',
    ignored: 'gen scratch',
  },
  Black: {
    own: ['black'],
    files: {
      'pyproject.toml':
        "[tool.black]\nline-length = 40\nextend-exclude = '''\n/(\n  gen # generated\n)/\n'''\nforce-exclude = 'my protos'",
      '.gitignore': 'scratch/',
    },
    extension: 'py',
    messy: PYTHON,
    broken: 'a = (',
    ignored: 'gen scratch',
  },
  gofmt: {
    own: ['gofmt', '-w'],
    files: { 'go.mod': 'module a' },
    extension: 'go',
    messy: 'package a\nfunc  f( ){println( "中" )}\n',
    broken: 'x := 1',
  },
  rustfmt: {
    own: ['rustfmt', '--edition=2021'],
    files: {
      'Cargo.toml': '[workspace.package]\nedition = "2021"',
      'src/Cargo.toml': '[package]\nedition.workspace = true',
      'src/rustfmt.toml': 'tab_spaces = 2',
    },
    extension: 'rs',
    messy: 'async fn  f( ){g( "中" ).await;}\n',
    broken: 'fn f( {',
  },
  'clang-format': {
    own: ['clang-format', '-i'],
    files: { '.clang-format': 'IndentWidth: 7', '.clang-format-ignore': 'gen/*' },
    extension: 'c',
    messy: 'int  f( ){g("中");return 1;}\n',
    ignored: 'gen',
  },
  shfmt: {
    own: ['shfmt', '-w'],
    files: { '.editorconfig': '[*.sh]\nindent_style = space\nindent_size = 3\n[gen/**]\nignore = true' },
    extension: 'sh',
    messy: 'if  a;then\nb   中\nfi\n',
    broken: 'if a',
    refusesBom: true,
    ignored: 'gen',
  },
};

function project(files, format = {}) {
  const sandbox = createSandbox({ projectName: 'my (app)' });
  for (const [path, content] of Object.entries(files)) sandbox.write(path, content);
  switchOn(sandbox, { format });
  return sandbox;
}

describe.each(Object.entries(FORMATTERS))('%s', (_, { own, files, extension, messy, broken, ignored, ...rest }) => {
  const [program, ...args] = own;
  function setUp() {
    const sandbox = project(files);
    if (rest.package) installPackage(sandbox, ...rest.package);
    else provide(sandbox, program);
    return { sandbox, session: directSession(sandbox) };
  }

  test('gives the bytes of its own command, whatever the name, BOM or line ends', async () => {
    const { sandbox, session } = setUp();
    const sources = [messy, `${rest.refusesBom ? '' : '\uFEFF'}${messy.replaceAll('\n', '\r\n')}`];
    const references = sources.map(
      (source, index) => sandbox.write(`src/own${index}.${extension}`, source) && `src/own${index}.${extension}`,
    );
    runIn(sandbox, program.startsWith('/') ? program : tool(program), [...args, ...references]);

    for (const [index, source] of sources.entries()) {
      const path = `src/${HOSTILE_NAME}${index}.${extension}`;
      expect(await session.edit(path, source)).toBeNull();
      expect(sandbox.read(path)).toBe(sandbox.read(references[index]));
      expect(sandbox.read(path)).not.toBe(source);
    }
    const all = readdirSync(sandbox.project).concat(readdirSync(join(sandbox.project, 'src')));
    expect(all.filter((name) => name === 'hit' || /hooktray|cache/.test(name))).toEqual([]);
  });

  if (broken) {
    test('reports a syntax error to Claude and leaves the file', async () => {
      const { sandbox, session } = setUp();
      const reply = await session.edit(`src/a.${extension}`, broken);
      expect(contextOf(reply)).toMatch(/could not parse it:\n[\s\S]*1:\d/);
      expect([sandbox.read(`src/a.${extension}`), reply.systemMessage]).toEqual([broken, undefined]);
    });
  }

  if (ignored) {
    test('leaves what the project excludes', async () => {
      const { sandbox, session } = setUp();
      for (const folder of ignored.split(' ')) {
        expect(await session.edit(`${folder}/a.${extension}`, messy)).toBeNull();
        expect(sandbox.read(`${folder}/a.${extension}`)).toBe(messy);
        expect(session.runs().at(-1).outcome).toBe('unchanged');
      }
    });
  }
});

test.each([
  ['ruff', { 'ruff.toml': 'line-length = [' }, 'a.py'],
  ['black', { 'pyproject.toml': '[tool.black]\nline-length = [' }, 'a.py'],
  ['clang-format', { '.clang-format': 'NoSuchKey: 1' }, 'a.c'],
  ['rustfmt', { 'rustfmt.toml': 'tab_spaces = [' }, 'a.rs'],
  ['biome', { 'biome.json': '{ "formatter": 5 }' }, 'a.ts'],
])("a broken configuration of %s is the person's business, not Claude's", async (program, files, path) => {
  const sandbox = project(files);
  if (program === 'biome') installPackage(sandbox, '@biomejs/biome');
  else provide(sandbox, program);
  expect(await directSession(sandbox).edit(path, 'a  =1')).toEqual({
    systemMessage: expect.stringContaining('failed'),
  });
  expect(sandbox.read(path)).toBe('a  =1');
});

test('rustfmt does not go on into the modules of a file', async () => {
  const sandbox = project({ 'src/other.rs': 'fn  g( ){}' });
  provide(sandbox, 'rustfmt');
  await directSession(sandbox).edit('src/lib.rs', 'mod  other;');
  expect(['src/lib.rs', 'src/other.rs'].map(sandbox.read)).toEqual(['mod other;\n', 'fn  g( ){}']);
});

test("each package of a monorepo gets its own version, and a venv's tool needs no activation", async () => {
  const sandbox = project({ '.prettierrc': '', 'py/ruff.toml': '', 'py/.venv/pyvenv.cfg': '' });
  installPackage(sandbox, 'prettier');
  installPackage(sandbox, 'prettier', { folder: 'old', program: 'prettier2' });
  link(sandbox, 'py/.venv/bin/python', tool('python3.12'));
  link(sandbox, 'py/.venv/bin/ruff', tool('ruff'));
  const session = directSession(sandbox);
  const call = `f(${'a'.repeat(50)}, ${'b'.repeat(50)})`;

  for (const path of ['new/a.js', 'old/a.js']) await session.edit(path, call);
  await session.edit('py/a.py', 'a  =1');

  // Only Prettier 3 puts a comma after the last argument.
  expect(['new/a.js', 'old/a.js', 'py/a.py'].map(sandbox.read)).toEqual([
    expect.stringContaining('b,\n)'),
    expect.stringContaining('b\n)'),
    'a = 1\n',
  ]);
});

test("a nested Biome configuration builds on the root's", async () => {
  const nested = { root: false, extends: '//', formatter: { indentStyle: 'space' } };
  const sandbox = project({ 'biome.json': biomeJson(), 'web/biome.json': JSON.stringify(nested) });
  installPackage(sandbox, '@biomejs/biome');
  await directSession(sandbox).edit('web/a.ts', 'if(a){b("c")}');
  expect(sandbox.read('web/a.ts')).toBe("if (a) {\n  b('c');\n}\n");
});

const BIOME_OFF = { formatter: { enabled: false } };

test.each([
  ['one language off', { 'biome.json': { css: BIOME_OFF } }, { 'a.css': 'Prettier', 'a.ts': 'Biome' }],
  [
    'one language on',
    { 'biome.json': { ...BIOME_OFF, javascript: { formatter: { enabled: true } } } },
    { 'a.css': 'Prettier', 'a.ts': 'Biome' },
  ],
  [
    'the formatter off in what it extends',
    {
      'biome.json': { extends: ['./config/base.json'] },
      'config/base.json': BIOME_OFF,
      'web/biome.json': { root: false, extends: '//' },
    },
    { 'a.ts': 'Prettier', 'web/a.ts': 'Prettier' },
  ],
])('Prettier takes what Biome leaves, with %s', async (_, configs, expected) => {
  const sandbox = project({ '.prettierrc': '' });
  for (const [path, config] of Object.entries(configs)) sandbox.write(path, JSON.stringify(config));
  for (const name of ['prettier', '@biomejs/biome']) installPackage(sandbox, name);
  const session = directSession(sandbox);
  for (const path of Object.keys(expected)) await session.edit(path, path.endsWith('css') ? 'a{b:c}' : 'a( )');
  expect(session.runs()).toMatchObject(Object.values(expected).map((tool) => ({ tool, outcome: 'formatted' })));
});

describe.each([
  ['Biome', undefined],
  ['Biome 1', 'biome1'],
])('%s', (_, program) => {
  const byName = program ? { include: ['src/a.ts'] } : { includes: ['src/a.ts'] };
  const excluding = program ? { ignore: ['src/a.ts'] } : { includes: ['**', '!src/a.ts'] };

  test.each([
    ['CRLF line ends', { formatter: { lineEnding: 'crlf' } }, 'if(a){b}'],
    ['a file over its size limit', { files: { maxSize: 5 } }, 'if(a){b}'],
    ['an excluded file with symbols', { files: excluding }, SCRIPT],
    ['an excluded file with a syntax error', { files: excluding }, 'let a = ('],
    [
      'an override by name',
      { overrides: [{ ...byName, formatter: { indentStyle: 'space' } }] },
      'if(a){b("✔ ⚠️ 👨‍👩‍👧")}',
    ],
    ['a colour code in a string', {}, 'a( "\x1b[0m" )'],
  ])('gives the bytes of its own command for %s', async (_, config, source) => {
    const sandbox = project({ 'biome.json': JSON.stringify(config), 'src/a.ts': source });
    installPackage(sandbox, '@biomejs/biome', { program });
    const own = program ? tool(program) : join(ROOT, 'node_modules/.bin/biome');
    runIn(sandbox, own, ['format', '--write', '--no-errors-on-unmatched', 'src/a.ts']);
    const expected = sandbox.read('src/a.ts');

    expect(await directSession(sandbox).edit('src/a.ts', source)).toBeNull();
    expect(sandbox.read('src/a.ts')).toBe(expected);
  });
});

test('clang-format takes Objective-C, and not MATLAB, which has the same extension', async () => {
  const sandbox = project({ '.clang-format': 'IndentWidth: 4' });
  provide(sandbox, 'clang-format');
  const session = directSession(sandbox);
  const matlab = 'function y = twice(x)\n% Doubles x.\ny = 2 * x\nend\n';
  const mindMap = '<map>\n<node TEXT="a"/>\n</map>\n';
  await session.edit('twice.m', matlab);
  await session.edit('plan.mm', mindMap);
  expect(sandbox.read('plan.mm')).toBe(mindMap);
  await session.edit('main.m', '#import "a.h"\nint  a;\n');
  expect(['twice.m', 'main.m'].map(sandbox.read)).toEqual([matlab, '#import "a.h"\nint a;\n']);
});

test.each([true, false])('with lint fixes %s, an unused import outlives the edit', async (lintFixes) => {
  const eslintConfig = "export default [{ rules: { 'prefer-const': 'error', 'no-undef': 'error' } }];";
  const sandbox = project({ 'ruff.toml': '', '.prettierrc': '', 'eslint.config.mjs': eslintConfig }, { lintFixes });
  provide(sandbox, 'ruff');
  installPackage(sandbox, 'prettier');
  installPackage(sandbox, 'eslint', { program: 'eslint' });
  const session = directSession(sandbox);
  const paths = ['a.py', 'a.js', `${HOSTILE_NAME}.js`];
  const formatted = ['import os\n\na = 1\n', 'let a = 1;\nb(a);\n', 'let c = 1;\n'];

  for (const [index, source] of ['import  os\na=1', 'let  a=1;b(a)', 'let  c=1'].entries())
    await session.edit(paths[index], source);
  expect(paths.map(sandbox.read)).toEqual(formatted);
  expect(await session.send('Stop')).toBeNull();

  expect(paths.map(sandbox.read)).toEqual(
    lintFixes ? ['a = 1\n', 'const a = 1;\nb(a);\n', 'const c = 1;\n'] : formatted,
  );
});
