import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewOf } from '../../src/features/environment/in-project';
import { exportLines } from '../../src/features/environment/script';
import { setVariable } from '../../src/features/environment/variables';
import { findProject } from '../../src/store/projects';
import { directSession, link, provide, runIn, switchOn, tool } from '../support/projects';
import { createSandbox } from '../support/sandbox';

const PREFIX = 'python -c "import sys; print(sys.prefix)"';
const PYPROJECT = '[project]\nname = "My_App"\nversion = "1"\nrequires-python = ">=3.8"\n';
const nodeInstall = () => dirname(dirname(realpathSync(tool('node22'))));

function project(...programs) {
  const sandbox = createSandbox({ projectName: "it's my app" });
  provide(sandbox, ...programs);
  switchOn(sandbox, { environment: {} });
  return { sandbox, session: directSession(sandbox) };
}

const previewIn = (sandbox) =>
  previewOf(sandbox.engine(), findProject(sandbox.project, sandbox.home), { PATH: sandbox.env.PATH }, sandbox.project);

test('uv: a notice until there is an environment, then the one uv made, wherever it is told to put it', async () => {
  const { sandbox, session } = project('uv', 'python3.12');
  sandbox.write('pyproject.toml', PYPROJECT);
  const uv = (command, env) => runIn(sandbox, 'uv', [command, '--offline', '--python', 'python3.12'], { env });
  uv('lock');
  expect((await session.start()).systemMessage).toContain('Run "uv sync"');

  for (const [folder, env] of [
    ['.venv', {}],
    ['elsewhere', { UV_PROJECT_ENVIRONMENT: 'elsewhere' }],
  ]) {
    uv('sync', env);
    const next = directSession(sandbox, { id: folder, env });
    expect(await next.start()).toBeNull();
    expect(next.bash(PREFIX)).toBe(join(sandbox.project, folder));
  }
});

test.each([
  ['its cache', ''],
  ['a folder from poetry.toml', '[virtualenvs]\npath = "{cache-dir}/mine"\n'],
])('Poetry: the environment that it keeps in %s', async (_, config) => {
  const { sandbox, session } = project('poetry', 'python3.12');
  sandbox.write('pyproject.toml', `${PYPROJECT}[tool.poetry]\npackage-mode = false\n`);
  sandbox.write('poetry.toml', config);
  const made = /Using virtualenv: (.*)/.exec(
    runIn(sandbox, 'poetry', ['env', 'use', 'python3.12'], { env: { VIRTUALENV_PIP: 'none' } }),
  )[1];

  expect(await session.start()).toBeNull();
  expect(session.bash(PREFIX)).toBe(made);
});

test("conda: the variables that conda's own activation gives, scripts included, as plain exports", async () => {
  const { sandbox, session } = project('conda');
  sandbox.write('environment.yml', 'name: "science" # ours\r\ndependencies:\r\n  - python\r\n');
  expect((await session.start()).systemMessage).toContain('conda env create');

  const prefix = join(sandbox.home, '.conda/envs/science');
  const conda = (...args) => runIn(sandbox, 'conda', args, { env: { CONDA_OFFLINE: '1' } });
  sandbox.write(join(prefix, 'conda-meta/history'), '');
  link(sandbox, join(prefix, 'bin/python'), tool('python3.12'));
  sandbox.write(
    join(prefix, 'etc/conda/activate.d/data.sh'),
    'echo noise; export DATA="$CONDA_PREFIX/share"; PATH="$CONDA_PREFIX/extra:$PATH"',
  );
  conda('env', 'config', 'vars', 'set', '--prefix', prefix, 'MODE=a b');
  const state = 'which python; echo "$CONDA_PREFIX|$CONDA_DEFAULT_ENV|$DATA|$MODE|${PATH%%:*}"';
  const own = runIn(sandbox, 'bash', ['-c', `{ ${conda('shell.posix', 'activate', prefix)}\n} >/dev/null; ${state}`]);

  expect(await session.start({ source: 'resume' })).toBeNull();
  expect(`${session.bash(state)}\n`).toBe(own);
  expect(own).toContain(`|science|${prefix}/share|a b|${prefix}/extra`);
  expect(sandbox.read(session.envFile)).not.toContain('data.sh');
});

test('fnm: the Node that fnm itself would run', async () => {
  const { sandbox, session } = project('fnm');
  const version = runIn(sandbox, tool('node22'), ['-v']).trim();
  link(sandbox, join(sandbox.home, '.local/share/fnm/node-versions', version, 'installation'), nodeInstall());
  runIn(sandbox, 'fnm', ['alias', version, 'work']);

  for (const request of ['22', 'work']) {
    sandbox.write('.node-version', request);
    expect(await session.start()).toBeNull();
    expect(`${session.bash('node -v')}\n`).toBe(runIn(sandbox, 'fnm', ['exec', 'node', '-v']));
  }
  expect(version).not.toBe(process.version);
});

test('mise: only a trusted file is used, and a missing version is named, not installed', async () => {
  const { sandbox, session } = project('mise');
  const mise = (...args) => runIn(sandbox, 'mise', args, { env: { MISE_OFFLINE: '1' } });
  mise('link', 'node@22.0.0', nodeInstall());
  sandbox.write('mise.toml', '[tools]\nnode = "22"\npython = "3.9.1"\n[env]\nMODE = "a (b)"\n');

  expect((await session.start()).systemMessage).toContain('run "mise trust"');
  expect(session.bash('echo "[$MODE]"')).toBe('[]');
  mise('trust');

  expect((await session.start()).systemMessage).toMatch(/Not installed.*python 3\.9\.1/);
  expect(session.bash('node -v; echo "$MODE"')).toMatch(/^v22\.\S+\na \(b\)$/);
  expect(existsSync(join(sandbox.home, '.local/share/mise/installs/python'))).toBe(false);
});

test('zsh, which the client uses on macOS, reads the lines as bash does', async () => {
  const { sandbox, session } = project('zsh');
  for (const folder of ['.venv', '[a]*/.venv'])
    runIn(sandbox, tool('python3.12'), ['-m', 'venv', '--without-pip', folder]);
  const value = "it's $(id) \\n!\n# ~";
  setVariable(session.engine.store.db, sandbox.project, { name: 'VALUE', value });
  await session.start({ cwd: join(sandbox.project, '[a]*') });
  await session.cd('.');
  expect(session.bash('printf %s "$VALUE|$PATH"', 'zsh')).toBe(
    `${value}|${sandbox.project}/.venv/bin:${sandbox.env.PATH}`,
  );
});

test.each(['zsh', 'bash'])('no name that %s keeps for itself fails the lines', (shell) => {
  const { sandbox } = project('zsh');
  const list = { zsh: 'zmodload zsh/parameter; print -l ${(k)parameters}', bash: 'compgen -v' };
  const names = Object.entries(list).flatMap(([name, command]) => runIn(sandbox, name, ['-c', command]).split('\n'));
  const variables = Object.fromEntries([...names, 'LAST'].map((name) => [name, '100']));
  const lines = exportLines({ pathFirst: [], pathLast: [], variables });
  expect(lines.length).toBeGreaterThan(100);
  const [last, group] = runIn(sandbox, shell, ['-c', `exec 2>&1\n${lines.join('\n')}\necho "$LAST|$GID"`]).split('|');
  expect([last, Number(group)]).toEqual(['100', shell === 'zsh' ? process.getgid() : 100]);
});

test('a Node without headers, as on Windows, is asked for its code name', async () => {
  const { sandbox, session } = project();
  link(sandbox, '../.nvm/versions/node/v22.0.0/bin/node', tool('node22'));
  sandbox.write('.nvmrc', 'lts/jod');
  expect(await session.start()).toBeNull();
  expect(session.bash('which node')).toBe(join(sandbox.home, '.nvm/versions/node/v22.0.0/bin/node'));
});

describe('direnv', () => {
  test('runs a file only while the person has allowed it and the feature is on', async () => {
    const { sandbox, session } = project('direnv');
    const envrc = "echo x >> ran; export MODE='a $b'; PATH_add tools; PATH=$PATH:./last";
    const hasRun = () => existsSync(join(sandbox.project, 'ran'));
    sandbox.write('.envrc', envrc);
    expect((await session.start()).systemMessage).toContain('run "direnv allow"');

    runIn(sandbox, 'direnv', ['allow']);
    switchOn(sandbox, {});
    await session.start();
    expect(await previewIn(sandbox)).toMatchObject({ notRun: ['direnv'], lines: '' });
    expect(hasRun()).toBe(false);

    switchOn(sandbox, { environment: {} });
    expect(await session.start()).toBeNull();
    expect(session.bash('echo "$MODE|$PATH|$DIRENV_DIFF"')).toBe(
      `a $b|${sandbox.project}/tools:${sandbox.env.PATH}:./last|`,
    );
    expect(sandbox.read('ran')).toBe('x\n');
    expect(sandbox.read(session.envFile)).toBe(`# >>> Hooktray\n${(await previewIn(sandbox)).lines}\n# <<< Hooktray\n`);

    sandbox.write('.envrc', `${envrc}; export MODE=changed`);
    expect((await session.start()).systemMessage).toContain('run "direnv allow"');
    expect(session.bash('echo "[$MODE]"')).toBe('[]');
  });

  test('a slow file does not land on a session that has moved on', async () => {
    const { sandbox, session } = project('direnv');
    sandbox.write('slow/.envrc', 'touch started; until [ -e go ]; do sleep 0.02; done; export MODE=slow');
    runIn(sandbox, 'direnv', ['allow', 'slow']);
    await session.start();

    const entering = session.cd('slow');
    await expect.poll(() => existsSync(join(sandbox.project, 'slow/started'))).toBe(true);
    await session.cd('.');
    sandbox.write('slow/go', '');
    await entering;

    expect(session.bash('echo "[$MODE]"')).toBe('[]');
    await session.cd('slow');
    expect(session.bash('echo "[$MODE]"')).toBe('[slow]');
  });

  test("a formatter that it puts on PATH is the project's", async () => {
    const { sandbox, session } = project('direnv');
    switchOn(sandbox, { environment: {}, format: {} });
    link(sandbox, 'tools/gofmt', tool('gofmt'));
    sandbox.write('.envrc', 'PATH_add tools');
    runIn(sandbox, 'direnv', ['allow']);
    await session.start();
    await session.edit('a.go', 'package  a');
    expect(sandbox.read('a.go')).toBe('package a\n');
  });
});
