import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runIn } from '../support/projects';
import { ROOT } from '../support/sandbox';
import { startApp } from '../support/served-app';
import { createWindowsSandbox, onWindows } from '../support/windows';

async function project({ format = undefined, environment = undefined }) {
  const sandbox = await createWindowsSandbox({ projectName: 'R&D (项目)' }).install();
  const entry = (settings) => ({
    projects: settings ? { [onWindows(sandbox.project)]: { enabled: true, ...settings } } : {},
  });
  sandbox.configure({ format: entry(format), environment: entry(environment), backups: { enabled: false } });
  // Git Bash counts as installed once a test has made this file.
  const CLAUDE_CODE_GIT_BASH_PATH = onWindows(join(sandbox.home, 'git/bash.exe'));
  const app = await startApp(sandbox, { env: { CLAUDE_CODE_GIT_BASH_PATH } });
  const env = { PATH: onWindows(join(sandbox.home, 'bin')), CLAUDE_ENV_FILE: onWindows(join(sandbox.root, 'env.sh')) };
  const edit = (path, content) => {
    const input = { file_path: onWindows(sandbox.write(path, content)) };
    return sandbox.hook('PostToolUse', { tool_name: 'Write', tool_input: input }, { env });
  };
  /** A program in the form that npm, pyenv-win and scoop install. */
  const shim = (name, script, call = '') => {
    sandbox.write(`../bin/${name}.js`, script);
    sandbox.write(`../bin/${name}`, `@echo off\r\n${call}node "%~dp0${name}.js" %*\r\n`);
  };
  return { sandbox, app, env, edit, shim };
}

test('formatting: the real Prettier, batch files, and a command of one’s own without sh', async () => {
  const commands = [{ glob: 'docs/*.txt', command: 'node ..\\bin\\shout.js {file}' }];
  const { sandbox, app, edit, shim } = await project({ format: { commands } });
  cpSync(join(ROOT, 'node_modules/prettier'), join(sandbox.project, 'node_modules/prettier'), { recursive: true });
  sandbox.write('.prettierrc', '\uFEFFendOfLine: auto\r\n');
  sandbox.write('.prettierignore', 'gen/deep\r\n');
  sandbox.write('pyproject.toml', "[tool.black]\r\nextend-exclude = '''\r\n^/gen/deep/\r\n'''\r\n");
  shim('gofmt.cmd', 'console.log(JSON.stringify(process.argv.slice(2)))');
  shim('black.bat', 'console.log(process.argv[3])', 'call ');
  sandbox.write('../bin/shout.js', "const fs = require('fs'); fs.appendFileSync(process.argv[2], '!')");
  const name = "-a&echo.hit^ (b),;='中'!PATH!";
  const paths = [`src/${name}.ts`, 'gen/deep/a.ts', `${name}.go`, 'a&b.py', 'gen/deep/a.py', `docs/${name}.txt`];

  expect(await Promise.all(paths.map((path) => edit(path, 'a( 1 )\r\n')))).toEqual(paths.map(() => null));
  expect(await edit('%PATH%.py', 'a( 1 )')).toBeNull();

  const full = (path) => onWindows(join(sandbox.project, path));
  expect([...paths, '%PATH%.py'].map(sandbox.read)).toEqual([
    'a(1);\r\n',
    'a( 1 )\r\n',
    `${JSON.stringify([full(`${name}.go`)])}\n`,
    `--stdin-filename=${full('a&b.py')}\n`,
    'a( 1 )\r\n',
    'a( 1 )\r\n!',
    'a( 1 )',
  ]);
  const { runs } = await app.call('projects.activity', { root: onWindows(sandbox.project) });
  expect(runs[0]).toMatchObject({ outcome: 'unsuitable', message: expect.stringContaining('%') });
  expect(readdirSync(join(sandbox.project, 'docs'))).toHaveLength(1);
});

test('environment: Scripts, conda, nvm-windows and a batch file, in lines that bash reads', async () => {
  const { sandbox, env, shim } = await project({ environment: {} });
  sandbox.write('.venv/pyvenv.cfg', '');
  sandbox.write('.venv/Scripts/python.exe', '');
  sandbox.write('.nvmrc', Buffer.from('\uFEFFv118\r\n', 'utf16le'));
  sandbox.write('../AppData/Local/nvm/v118.1.0/node.exe', '');
  sandbox.write('.envrc', '');
  shim('direnv.cmd', "console.log(JSON.stringify({ MODE: 'a\\\\b', Path: 'D:\\\\tools;' + process.env.PATH }))");
  sandbox.write('api/environment.yml', 'name: science\r\ndependencies: []\r\n');
  sandbox.write('../AppData/Local/miniconda3/envs/science/conda-meta/history', '');
  sandbox.write('api/.node-version', '120');
  sandbox.write('../AppData/Roaming/fnm/node-versions/v120.0.0/installation/node.exe', '');
  const start = (cwd) => sandbox.hook('SessionStart', { source: 'startup', cwd: onWindows(cwd) }, { env });
  // Without Git Bash, the lines are for PowerShell.
  expect(await start(sandbox.project)).toBeNull();
  expect(sandbox.read(join(sandbox.root, 'env.sh'))).toContain(
    `export PATH='D:\\tools;${onWindows(join(sandbox.project, '.venv/Scripts'))};`,
  );

  sandbox.write('../git/bash.exe', '');
  const sourced = async (cwd) => {
    expect((await start(cwd)).hookSpecificOutput.additionalContext).toContain('start a PowerShell call with');
    const script = 'PATH=rest; . "$1"; printf "%s\\n" "$VIRTUAL_ENV$CONDA_PREFIX" "$MODE" "$PATH"';
    const [prefix, mode, path] = runIn(sandbox, 'bash', ['-c', script, 'bash', join(sandbox.root, 'env.sh')]).split(
      '\n',
    );
    return { prefix, mode, path: path.replaceAll(`/z${sandbox.home}`, '~').split(':') };
  };

  expect(await sourced(sandbox.project)).toEqual({
    prefix: onWindows(join(sandbox.project, '.venv')),
    mode: 'a\\b',
    path: ['/d/tools', '~/R&D (项目)/.venv/Scripts', '~/AppData/Local/nvm/v118.1.0', 'rest'],
  });
  const conda = ['', '/Library/mingw-w64/bin', '/Library/usr/bin', '/Library/bin', '/Scripts', '/bin'];
  expect((await sourced(join(sandbox.project, 'api'))).path).toEqual([
    '/d/tools',
    ...conda.map((folder) => `~/AppData/Local/miniconda3/envs/science${folder}`),
    '~/AppData/Roaming/fnm/node-versions/v120.0.0/installation',
    'rest',
  ]);
});
