import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { batchLine, cmdArguments, isBatchFile, systemProgram } from './cmd-exe';
import { findGitBash, foldersOfGitBashPath } from './git-bash';
import { killTree, OWN_PROCESS_GROUP } from './process-tree';
import { pickVariables, SHELL_VARIABLES, type ShellVariables, SYSTEM_VARIABLES, type Variables } from './variables';

const IS_WINDOWS = process.platform === 'win32';
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const PIPE_GRACE_MS = 500;

/** Version managers and package runners fetch what is missing unless they are told not to. */
const NO_DOWNLOADS: Variables = {
  RUSTUP_AUTO_INSTALL: '0',
  MISE_AUTO_INSTALL: '0',
  MISE_NOT_FOUND_AUTO_INSTALL: '0',
  MISE_OFFLINE: '1',
  UV_OFFLINE: '1',
  GOPROXY: 'off',
  COREPACK_ENABLE_NETWORK: '0',
  npm_config_offline: 'true',
};

/** The absolute folders of a PATH. Git Bash writes it the POSIX way on Windows too. */
export function foldersOfPath(path = ''): string[] {
  const folders = IS_WINDOWS && /^\/[^;]*$/.test(path) ? foldersOfGitBashPath(path) : path.split(delimiter);
  return folders.filter((folder) => isAbsolute(folder));
}

/** What a project's program runs with. It comes from the client, so it is the same with the app open and closed. */
export function programEnvironment(client: ShellVariables, home: string): Variables {
  const inherited = { ...pickVariables(process.env, SYSTEM_VARIABLES), ...pickVariables(client, SHELL_VARIABLES) };
  return withFoldersFirst({ ...inherited, ...NO_DOWNLOADS, HOME: home, NO_COLOR: '1' }, []);
}

export function withFoldersFirst(env: Variables, folders: readonly string[]): Variables {
  return { ...env, PATH: [...folders, ...foldersOfPath(env.PATH)].join(delimiter) };
}

function isProgram(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function firstIn(folders: readonly string[], name: string, windowsEndings: string[]): string | undefined {
  const names = IS_WINDOWS ? windowsEndings.map((ending) => name + ending) : [name];
  return folders.flatMap((folder) => names.map((each) => join(folder, each))).find(isProgram);
}

/** A program that can be spawned as it is. */
export const programIn = (folders: readonly string[], name: string): string | undefined =>
  firstIn(folders, name, ['.exe']);

export const findProgram = (name: string, env: Variables): string | undefined =>
  programIn(foldersOfPath(env.PATH), name);

/** Also a batch file, which only `runProgram` can start. `elsewhere` comes after PATH. */
export const findCommand = (name: string, env: Variables, elsewhere: readonly string[] = []): string | undefined =>
  firstIn([...foldersOfPath(env.PATH), ...elsewhere], name, ['.exe', '.cmd', '.bat']);

/** On Windows that is Git's, if there is one. The first bash.exe on PATH may start WSL instead. */
export function findShell(name: 'sh' | 'bash', env: Variables): string | undefined {
  if (!IS_WINDOWS) return findProgram(name, env) ?? `/bin/${name}`;
  const sh = findProgram('sh', env);
  return (sh && programIn([dirname(sh)], name)) || findGitBash(process.env);
}

export interface RunOptions {
  cwd: string;
  env: Variables;
  timeoutMs: number;
  input?: string;
  onStart?(pid: number): void;
}

export interface Ran {
  /** Null when the program did not start or did not end by itself. `stderr` then says why. */
  code: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

function start(program: string, args: readonly string[], { cwd, env }: RunOptions): ChildProcessWithoutNullStreams {
  const cmd = systemProgram('cmd.exe');
  const [file, words] = isBatchFile(program) ? [cmd, cmdArguments(batchLine([program, ...args]))] : [program, args];
  return spawn(file, words, { cwd, env, ...OWN_PROCESS_GROUP, windowsVerbatimArguments: file === cmd });
}

/** Runs a program with its arguments as text. Any way in which it ends is a result, and none takes longer than the time-out. */
export function runProgram(program: string, args: readonly string[], options: RunOptions): Promise<Ran> {
  const { timeoutMs, input = '', onStart } = options;
  return new Promise<Ran>((resolve) => {
    const child = start(program, args, options);
    if (child.pid) onStart?.(child.pid);
    const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    let size = 0;
    const finish = (code: number | null, why = '', timedOut = false): void => {
      clearTimeout(timer);
      child.removeAllListeners('exit').removeAllListeners('close');
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      const [stdout, stderr] = [Buffer.concat(output.stdout).toString(), Buffer.concat(output.stderr).toString()];
      resolve({ code, stdout, stderr: why ? `${why}\n${stderr}` : stderr, timedOut });
    };
    const abort = (why: string, timedOut: boolean): void => {
      clearTimeout(timer);
      child.removeAllListeners('exit').removeAllListeners('close');
      for (const stream of [child.stdout, child.stderr]) stream.removeAllListeners('data').pause();
      killTree(child).then(() => finish(null, why, timedOut));
    };
    const ended = (code: number | null, signal: string | null): void =>
      finish(code, signal ? `Ended by ${signal}.` : '');
    let timer = setTimeout(() => abort(`No result after ${Math.round(timeoutMs / 1000)} s.`, true), timeoutMs);

    for (const name of ['stdout', 'stderr'] as const) {
      child[name].on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_OUTPUT_BYTES) abort(`It printed more than ${MAX_OUTPUT_BYTES / 2 ** 20} MB.`, false);
        else output[name].push(chunk);
      });
    }
    child.on('error', (error) => finish(null, error.message)).on('close', ended);
    // A daemon that the program leaves behind may hold the pipes open. `setImmediate` lets them drain first.
    child.on('exit', (code, signal) => {
      clearTimeout(timer);
      timer = setTimeout(() => setImmediate(ended, code, signal), PIPE_GRACE_MS);
    });
    child.stdin.on('error', () => {}).end(input);
  }).catch((error: Error) => ({ code: null, stdout: '', stderr: error.message, timedOut: false }));
}
