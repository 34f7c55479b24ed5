import { DOWNLOAD, firstMark, UNKNOWN } from './marks';

/** Paths here use forward slashes on every system: `/home/dev`, `C:/Users/dev`. */

const DRIVE = /^[a-z]:(?:[\\/]|$)/i;
/** `\\server\share`, which is a root. Only a path from Windows keeps two slashes at its start. */
export const SHARE = /^\/\/[^/.?][^/]*\/[^/]+/;
/** The long-path prefix, the name of a file's main stream, and dots after a name. */
const IGNORED_BY_WINDOWS = /^\/\/[?.]\/(?=[a-z]:)|::\$DATA$|(?<=[^./])\.{1,8}$/gi;

const isWindowsPath = (path: string): boolean => DRIVE.test(path) || path.startsWith('\\\\');
export const withSlashes = (path: string): string => (isWindowsPath(path) ? path.replaceAll('\\', '/') : path);

/** Git Bash writes C:\ as /c/. */
export const withDrive = (path: string): string =>
  path.replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, (_, drive) => `${drive.toUpperCase()}:/`);

/** Absolute, with `.` and `..` still in it. A word that starts with unknown text may be absolute, so it stays. */
export function joinPath(cwd: string, word: string): string {
  if (word[0] === UNKNOWN || word[0] === DOWNLOAD) return word;
  if (!DRIVE.test(cwd) && !SHARE.test(cwd)) {
    return word[0] === '/' || DRIVE.test(word) ? withSlashes(word).replace(/^\/+/, '/') : childOf(cwd, word);
  }
  const path = withDrive(word.replaceAll('\\', '/')).replace(IGNORED_BY_WINDOWS, '');
  return path[0] === '/' || DRIVE.test(path) ? path : childOf(cwd, path);
}

export function normalizePath(path: string): string {
  if (path[0] === '/' && !/\/\.{0,2}(?:\/|$)/.test(path)) return path;
  const share = SHARE.exec(path)?.[0] ?? '';
  const [first = '', ...rest] = path.slice(share.length).split('/');
  const root = share + first;
  const kept: string[] = [];
  for (const segment of rest) {
    if (segment === '..') kept.pop();
    else if (segment !== '' && segment !== '.') kept.push(segment);
  }
  return kept.length === 0 && root !== '' && !DRIVE.test(root) ? root : `${root}/${kept.join('/')}`;
}

export const resolvePath = (cwd: string, word: string): string => normalizePath(joinPath(cwd, word));

export function baseName(path: string): string {
  let end = path.length;
  while (path[end - 1] === '/') end--;
  return end === 0 ? path : path.slice(path.lastIndexOf('/', end - 1) + 1, end);
}

export function parentOf(path: string): string {
  const parent = path.slice(0, Math.max(0, path.lastIndexOf('/')));
  return parent.includes('/') ? parent : `${parent}/`;
}

export const childOf = (folder: string, name: string): string => (folder.endsWith('/') ? folder : `${folder}/`) + name;

/** True for the folder itself too. */
export function isWithin(path: string, folder: string, separator: string = '/'): boolean {
  const endsAtName = path.length === folder.length || path[folder.length] === separator || folder.endsWith(separator);
  return endsAtName && path.startsWith(folder);
}

export const isBelow = (path: string, folder: string): boolean => path !== folder && isWithin(path, folder);

/** The path itself, or the deepest folder before its first wildcard or unknown part. */
export function literalPart(path: string): string {
  const mark = firstMark(path);
  return mark < 0 ? path : parentOf(path.slice(0, mark));
}
