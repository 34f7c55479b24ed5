import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { findGitBash } from '../../../lib/system/git-bash';
import { MAC_HOMEBREW_PREFIXES } from '../../../lib/system/homebrew';
import { foldersOfPath, programIn } from '../../../lib/system/programs';
import type { Interpreter, ScriptLanguage } from './hook-reading';

const COMPILE_PYTHON = `import sys
try: compile(open(sys.argv[1], 'rb').read(), 'script', 'exec')
except SyntaxError as e: sys.exit('SyntaxError: line %s: %s' % (e.lineno, e.msg))`;

/** Each reads the file and runs none of it. */
const CHECKS: Partial<Record<ScriptLanguage, [name: string, ...args: string[]]>> = {
  sh: ['sh', '-n'],
  bash: ['bash', '-O', 'extglob', '-n'],
  node: ['node', '--check'],
  python: ['python3', '-I', '-S', '-c', COMPILE_PYTHON],
};

const SYSTEM_FOLDERS = ['/usr/bin', '/bin'];
const HOMEBREW_FOLDERS = MAC_HOMEBREW_PREFIXES.map((prefix) => `${prefix}/bin`);
/** Without one of these, macOS's /usr/bin/python3 only opens a dialog that offers to install them. */
const APPLE_TOOLS = ['/Library/Developer/CommandLineTools', '/Applications/Xcode.app'];

export interface Checker {
  program: string;
  args: string[];
  /** It is the program that the hook would run. */
  isSure: boolean;
}

function onPath(name: string): string | undefined {
  const folders = foldersOfPath(process.env.PATH);
  // The `bash` on Windows' PATH is WSL's, which has another disk.
  if (process.platform === 'win32' && name.endsWith('sh')) return findGitBash(process.env);
  // An app started from the Dock has only the system's folders, and a terminal has Homebrew's before them.
  const added = process.platform === 'darwin' ? HOMEBREW_FOLDERS.filter((folder) => !folders.includes(folder)) : [];
  const own = folders.filter((folder) => !SYSTEM_FOLDERS.includes(folder));
  return programIn(added.length > 0 ? [...own, ...added, ...folders] : folders, name);
}

/** A program that a hook names is used only if it is in one of the system's folders: a project could plant any other. */
export function checkerFor({ language, program: named }: Interpreter): Checker | undefined {
  const [name, ...args] = CHECKS[language] ?? [];
  if (!name) return undefined;
  const { dir, base } = posix.parse(named);
  const trusted = process.platform !== 'win32' && [...SYSTEM_FOLDERS, ...HOMEBREW_FOLDERS].includes(dir);
  const program = trusted ? programIn([dir], base) : onPath(name);
  const isMac = process.platform === 'darwin';
  if (!program || (isMac && program === '/usr/bin/python3' && !APPLE_TOOLS.some(existsSync))) return undefined;
  // macOS's own bash and Python are so old that most people have a newer one somewhere.
  const mayBeOlder = isMac && language !== 'sh' && SYSTEM_FOLDERS.includes(posix.dirname(program));
  return { program, args, isSure: trusted || (!/[\\/]/.test(named) && !mayBeOlder) };
}
