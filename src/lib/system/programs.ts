import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { findGitBash, foldersOfGitBashPath } from './git-bash';
import { pickVariables, SHELL_VARIABLES, type ShellVariables, SYSTEM_VARIABLES, type Variables } from './variables';

const IS_WINDOWS = process.platform === 'win32';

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

/** The environment for a project's program: the client's PATH and tool settings, not those Hooktray started with. */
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

/** Like `findProgram`, but finds Windows' batch files too. `elsewhere` is searched after PATH. */
export const findCommand = (name: string, env: Variables, elsewhere: readonly string[] = []): string | undefined =>
  firstIn([...foldersOfPath(env.PATH), ...elsewhere], name, ['.exe', '.cmd', '.bat']);

/** On Windows that is Git's, if there is one. The first bash.exe on PATH may start WSL instead. */
export function findShell(name: 'sh' | 'bash', env: Variables): string | undefined {
  if (!IS_WINDOWS) return findProgram(name, env) ?? `/bin/${name}`;
  const sh = findProgram('sh', env);
  return (sh && programIn([dirname(sh)], name)) || findGitBash(process.env);
}
