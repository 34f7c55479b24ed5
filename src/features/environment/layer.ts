import { delimiter, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { foldersOfPath } from '../../lib/system/programs';
import type { RunResult } from '../../lib/system/run-program';
import type { Variables } from '../../lib/system/variables';
import { oneLine } from '../../lib/text/excerpt';
import type { Localized } from '../../lib/text/localized';
import { maskSecrets } from '../../lib/text/secrets';
import type { Changes } from './types';

export const PROGRAM_TIMEOUT_MS = 15_000;

/** The changes to the environment that one source, such as a venv or direnv, asks for. */
export interface Layer extends Partial<Changes> {
  location?: string;
  problem?: Localized;
}

/** The project and the session for which an environment is worked out. */
export interface Surroundings {
  root: string;
  home: string;
  /** The client's environment, before any activation. */
  env: Variables;
}

export const problem = (en: string, zh: string): Layer => ({ problem: { en, zh } });

export function programFailed(name: string, { stderr, code }: RunResult): Layer {
  // Masked before it is cut, since a secret may be known only by the name before it.
  const masked = maskSecrets(stripVTControlCharacters(stderr.slice(-10_000)));
  const said = oneLine(masked.slice(-2_000), 300) || `exit code ${code}`;
  return problem(`${name} failed: ${said}`, `${name} 运行失败：${said}`);
}

/** On Windows, a script run by Git Bash gives the same folders back in another spelling. */
const entriesOf = (path = ''): string[] =>
  process.platform === 'win32'
    ? foldersOfPath(path).map((folder) => resolve(folder))
    : path.split(delimiter).filter(Boolean);

/** Turns a program's idea of the whole PATH into additions, so that other hooks' additions survive. */
export function changesFrom(exported: Changes['variables'], base: Variables): Changes {
  const spelling =
    (process.platform === 'win32' && Object.keys(exported).find((name) => /^path$/i.test(name))) || 'PATH';
  const { [spelling]: path, ...variables } = exported;
  const [before, after] = [entriesOf(base.PATH), entriesOf(path ?? base.PATH)];
  const start = after.findIndex((_, at) => before.every((folder, index) => after[at + index] === folder));
  if (start < 0 || before.length === 0) {
    return { pathFirst: after.filter((folder) => !before.includes(folder)), pathLast: [], variables };
  }
  return { pathFirst: after.slice(0, start), pathLast: after.slice(start + before.length), variables };
}
