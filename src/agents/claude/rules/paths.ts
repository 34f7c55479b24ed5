// Paths as the client's rules see them: with forward slashes, and C:\work as /c/work.
import { posix } from 'node:path';
import type { Place, RuleList, RuleScope } from './types';

const PROTECTED_FOLDERS = ['.git', '.claude', '.vscode', '.idea', '.husky'];
const PROTECTED_FILES = '.mcp.json .npmrc .bashrc .bash_profile .zshrc .zprofile .profile .gitconfig'.split(' ');
/** The client protects more than the names above, and all that are known are hidden or configure a tool. */
const MAY_BE_PROTECTED = /(?:^|\/)(?:\.(?!(?:env|github|gitignore)(?:$|[./]))[^/.]|bunfig|lefthook|[\w-]+-wrapper\.)/i;

export const toPosix = (path: string): string =>
  /^[A-Za-z]:[\\/]/.test(path) ? `/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll('\\', '/')}` : path;

export function resolvePath(path: string, cwd: string, home: string): string {
  return posix.resolve(
    toPosix(cwd),
    toPosix(path).replace(/^~(?=$|\/)/, () => toPosix(home)),
  );
}

/** The rest of a path below a folder, '' for the folder itself, and undefined for a path elsewhere. */
export function below(folder: string, path: string): string | undefined {
  const start = toPosix(folder).replace(/\/?$/, '/');
  return `${path}/`.startsWith(start) ? path.slice(start.length) : undefined;
}

/** Whether the client asks before this path is written, whatever the rules. */
export function protectionOf(path: string, { root }: Place): 'yes' | 'maybe' | 'no' {
  // A worktree under .claude/worktrees is an ordinary project to a session started in it.
  const own = below(root, path) ?? path;
  const names = own.split('/');
  if (/(?:^|\/)\.claude\/(?:worktrees|plans|projects|agent-memory)/.test(own)) return 'maybe';
  if (names.some((name) => PROTECTED_FOLDERS.includes(name)) || PROTECTED_FILES.includes(names.at(-1) ?? ''))
    return 'yes';
  return MAY_BE_PROTECTED.test(own) ? 'maybe' : 'no';
}

/** A path as a project's rule would name it. */
export function ruleForm(path: string, { root, home }: Pick<Place, 'root' | 'home'>): string {
  const [inProject, inHome] = [below(root, path), below(home, path)];
  return inProject !== undefined ? `/${inProject}` : inHome !== undefined ? `~/${inHome}` : `/${path}`;
}

export function pathOfRuleForm(text: string, { root, home }: Pick<Place, 'root' | 'home'>): string {
  return resolvePath(text.startsWith('//') ? text.slice(1) : text.replace(/^\//, './'), root, home);
}

const ANCHORS = [
  ['//', () => '/'],
  ['~/', (place: Place) => place.home],
  ['/', (place: Place, scope: RuleScope) => (scope === 'user' ? place.configFolder : place.root)],
] as const;

const GLOB_TOKENS: Record<string, string> = { '**/': '(?:.*/)?', '*': '[^/]*', '?': '[^/]' };

function globSource(glob: string): string {
  return glob.replace(/(?<=^|\/)(?:\*\*\/)+|\*+|\?|\[[\w.-]+\]|\\?[^\w/]/g, (token) => {
    if (token.startsWith('*')) return GLOB_TOKENS[token.endsWith('/') ? '**/' : '*'] as string;
    return GLOB_TOKENS[token] ?? (/^\[.+\]$/.test(token) ? token : token.slice(-1).replace(/[ -~]/, '\\$&'));
  });
}

export type PathPattern = (path: string, place: Place, scope: RuleScope) => boolean;

/** The content of a Read or Edit rule: an anchor, then a pattern as in .gitignore. */
export function pathPattern(content: string, list: RuleList): PathPattern {
  const [prefix = '', baseOf = (place: Place) => place.cwd] = ANCHORS.find(([it]) => content.startsWith(it)) ?? [];
  const glob = content.slice(prefix.length).replace(/^\.\//, '');
  const stem = glob.replace(/\/(?:\*\*)?$/, '');
  // `src/**` in an allow rule means the top folder only. In a deny or ask rule it means every folder of that name.
  const isAnchored = prefix !== '' || stem.includes('/') || (list === 'allow' && glob.endsWith('/**'));
  let regex: RegExp;
  try {
    regex = new RegExp(`^${isAnchored ? '' : '(?:.*/)?'}${globSource(stem)}(?:/|$)`, 'is');
  } catch {
    return () => false;
  }
  return (path, place, scope) => {
    const rest = below(baseOf(place, scope), path);
    return rest !== undefined && regex.test(rest);
  };
}
