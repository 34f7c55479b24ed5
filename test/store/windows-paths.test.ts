// Runs what Windows would run, with Node's own Windows path functions and a made-up disk.
import { afterAll, expect, test, vi } from 'vitest';

const { files, started, platform } = vi.hoisted(() => ({
  files: new Set([
    'D:\\Git\\cmd\\git.exe',
    'D:\\Git\\bin\\bash.exe',
    'D:\\Git\\usr\\bin\\sh.exe',
    'C:\\work\\app\\.git',
  ]),
  started: [],
  platform: process.platform,
}));

vi.mock('node:path', async (original) => (await original()).win32);
vi.mock('node:fs', async (original) => ({
  ...(await original()),
  existsSync: (path) => files.has(path),
  statSync: (path) => (files.has(path) ? { isFile: () => path.endsWith('.exe') } : undefined),
  accessSync: () => {},
}));
vi.mock('node:child_process', async (original) => ({
  ...(await original()),
  spawn(program) {
    started.push(program);
    throw new Error('This disk is made up.');
  },
}));

Object.defineProperty(process, 'platform', { value: 'win32' });
vi.stubEnv('PATH', 'C:\\Windows;D:\\Git\\cmd');
vi.stubEnv('CLAUDE_CODE_GIT_BASH_PATH', '');
afterAll(() => {
  Object.defineProperty(process, 'platform', { value: platform });
  vi.unstubAllEnvs();
});

test("Git Bash's form of a relayed folder names the same project as Windows' form", async () => {
  const { handleFrame } = await import('../../src/core/pipeline');
  await import('../../src/app');
  const engine = { store: { locations: { home: 'C:\\Users\\dev' } }, writes: { add() {}, caughtUp() {} } };
  const seen = [];
  const handle = ({ project, env }) => void seen.push([project.root, env.CLAUDE_ENV_FILE, env.PATH]);
  const steps = [{ name: 'test', otherwise: handle }];
  const payload = JSON.stringify({ hook_event_name: 'Stop', session_id: 's', cwd: 'C:\\work\\app' });
  for (const folder of ['/c/work/app/src', 'C:\\work\\app']) {
    const env = { CLAUDE_PROJECT_DIR: folder, CLAUDE_ENV_FILE: '/d/env.sh', PATH: '/c/tools:/usr/bin' };
    await handleFrame(engine, { event: 'Stop', deliveryId: '1', env, payload }, new AbortController().signal, {
      steps,
    });
  }
  expect(seen).toEqual(Array(2).fill(['C:\\work\\app', 'D:/env.sh', '/c/tools:/usr/bin']));
});

test("sh and git are found through Git Bash's PATH", async () => {
  const { findProgram, foldersOfPath, programEnvironment } = await import('../../src/lib/system/programs');
  const env = programEnvironment({ PATH: '/usr/bin:/c/tools:/cmd' }, 'C:\\Users\\dev');
  expect(findProgram('sh', env)).toBe('D:\\Git\\usr\\bin\\sh.exe');
  expect(findProgram('git', env)).toBe('D:\\Git\\cmd\\git.exe');
  expect(foldersOfPath('/c/tools:/e://server/share:.')).toEqual(['C:/tools', 'E:/', '//server/share']);
});

test('a PATH that Git Bash gives back differs only by what a script added', async () => {
  const { changesFrom } = await import('../../src/features/environment/layer');
  const base = { PATH: '//server/share/bin;D:\\Git\\usr\\bin;C:/tools' };
  expect(changesFrom({ PATH: '/c/env/bin://server/share/bin:/usr/bin:/c/tools' }, base)).toEqual({
    pathFirst: ['C:\\env\\bin'],
    pathLast: [],
    variables: {},
  });
});

test('git is started by its full path, which no file in the project can stand in for', async () => {
  const { readGit } = await import('../../src/lib/system/git');
  await readGit('C:\\work\\app', ['status']);
  expect(started).toEqual(['D:\\Git\\cmd\\git.exe']);
});
