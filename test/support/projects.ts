import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findProgram } from '../../src/lib/system/programs';
import { clientEnv, deliver, payloadOf } from './hooks';
import { ROOT } from './sandbox';

/** A real program that `.ci/install-tools` installs. */
export function tool(name) {
  const found = findProgram(name, process.env);
  if (!found) throw new Error(`${name} is not on PATH. Run the tests with PATH=$(.ci/install-tools):$PATH`);
  return found;
}

export function link(sandbox, path, target) {
  const file = resolve(sandbox.project, path);
  mkdirSync(dirname(file), { recursive: true });
  symlinkSync(target, file);
  return file;
}

/** Puts real programs on the PATH of the sandbox's client. */
export function provide(sandbox, ...names) {
  for (const name of names) link(sandbox, join(sandbox.root, 'bin', name), realpathSync(tool(name)));
  sandbox.env.PATH = `${join(sandbox.root, 'bin')}:${sandbox.env.PATH}`;
}

/** As `npm install` would, with this repository's copy or the one that a program of `tool` belongs to. */
export function installPackage(sandbox, name, { folder = '.', program = undefined } = {}) {
  const real = program && realpathSync(tool(program));
  const target = real
    ? real.slice(0, real.lastIndexOf(`/${name}/`) + name.length + 1)
    : join(ROOT, 'node_modules', name);
  link(sandbox, join(folder, 'node_modules', name), target);
}

/** Backups are off unless asked for, since each session's start would begin a snapshot. */
export function switchOn(sandbox, { format = undefined, environment = undefined, backups = false }) {
  const entry = (settings) => ({ projects: settings ? { [sandbox.project]: { enabled: true, ...settings } } : {} });
  sandbox.configure({ format: entry(format), environment: entry(environment), backups: { enabled: backups } });
}

export const runIn = (sandbox, program, args, { cwd = '.', env = {} } = {}) =>
  execFileSync(program, args, {
    cwd: resolve(sandbox.project, cwd),
    env: { ...sandbox.env, ...env },
    encoding: 'utf8',
    stdio: 'pipe',
  });

export const git = (sandbox, ...args) =>
  runIn(sandbox, 'git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args]);

export const write = (sandbox, path, content) => ({
  name: 'Write',
  input: { file_path: resolve(sandbox.project, path), content },
});

/** A session without the client: its events go straight into an engine of this process. */
export function directSession(sandbox, { id = 'session-1', env = {}, engine = sandbox.engine() } = {}) {
  const files = { SessionStart: join(sandbox.root, `${id}-start.sh`), CwdChanged: join(sandbox.root, `${id}-cd.sh`) };
  let calls = 0;
  const send = (event, fields = {}) =>
    deliver(engine, payloadOf(sandbox, event, { session_id: id, ...fields }), {
      env: { ...clientEnv(sandbox), PATH: sandbox.env.PATH, CLAUDE_ENV_FILE: files[event], ...env },
    });
  return {
    engine,
    send,
    envFile: files.SessionStart,
    cdFile: files.CwdChanged,
    start: (fields = {}) => send('SessionStart', { source: 'startup', ...fields }),
    cd(folder) {
      sandbox.write(files.CwdChanged, '');
      return send('CwdChanged', { new_cwd: resolve(sandbox.project, folder) });
    },
    /** Writes the file, as the Write tool has by then, and gives the reply to PostToolUse. */
    edit(path, content) {
      const input = { file_path: sandbox.write(path, content), content: '' };
      return send('PostToolUse', { tool_name: 'Write', tool_input: input, tool_use_id: `call-${++calls}` });
    },
    /** What a Bash call of this session prints. */
    bash(command, shell = 'bash') {
      const script = `for file; do [ ! -f "$file" ] || . "$file"; done; ${command}`;
      return runIn(sandbox, shell, ['-c', script, shell, ...Object.values(files)], { env }).replace(/\n$/, '');
    },
    runs: () => engine.store.db.all('SELECT file, tool, outcome, message FROM format_runs ORDER BY id'),
    notices: (kind) =>
      engine.store.db.all('SELECT title_en AS title, body, link FROM notices WHERE kind = ? ORDER BY id', kind),
  };
}

export const contextOf = (reply) => reply?.hookSpecificOutput?.additionalContext;
