import { existsSync, lstatSync, opendirSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isAccessRefused } from '../../lib/system/access';
import { folded, foldersUp } from '../../lib/system/folders';
import { codeOf } from '../../lib/text/problem';

/** In a name that is not UTF-8, each byte above 127 is held as one of these private-use characters. */
const ESCAPES = /([\uEF80-\uEFFF])/;
const ESCAPE_BASE = 0xef00;

/** Whether a name that Node decoded as UTF-8 has to go through `nameOf` instead. */
const needsEscapes = (name: string): boolean => /[\uFFFD\uEF80-\uEFFF]/.test(name);

export function nameOf(bytes: Buffer): string {
  const name = bytes.toString();
  if (!needsEscapes(name)) return name;
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)));
}

/** The form of a path that `node:fs` takes. */
export function onDisk(path: string): string | Buffer {
  if (!ESCAPES.test(path)) return path;
  return Buffer.concat(
    path
      .split(ESCAPES)
      .map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part))),
  );
}

/** A path from outside, such as a payload, in the form that scans give. */
export const escaped = (path: string): string =>
  path
    .split(sep)
    .map((name) => nameOf(Buffer.from(name)))
    .join(sep);

export const asPrefix = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

/** Bounds for `value >= ? AND value < ?` that hold everything below a folder. */
export function rangeBelow(folder: string): [string, string] {
  const prefix = asPrefix(folder);
  return [prefix, prefix.slice(0, -1) + String.fromCharCode(sep.charCodeAt(0) + 1)];
}

/** Nearest first, the path itself left out. */
export const ancestorsOf = (path: string): string[] => foldersUp(path).slice(1);

const ABSENT_CODES = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP']);
export const meansAbsent = (error: unknown): boolean => ABSENT_CODES.has(codeOf(error) ?? '');

/** Undefined when nothing is there. Throws when that cannot be told. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false });
  } catch (error) {
    if (meansAbsent(error)) return undefined;
    throw error;
  }
}

/** Whether something other than a real folder lies on the way to a path. */
export const hasDetour = (path: string): boolean =>
  ancestorsOf(path).some((folder) => statOf(folder)?.isDirectory() === false);

export function namesIn(folder: string): string[] | undefined {
  try {
    const names = readdirSync(onDisk(folder));
    return names.some(needsEscapes) ? readdirSync(onDisk(folder), 'buffer').map(nameOf) : names;
  } catch {
    return undefined;
  }
}

/** Whether access to what is in a folder is refused. Going through `.` needs the right to enter it too. */
export function isUnlistable(folder: string): boolean {
  try {
    opendirSync(onDisk(`${asPrefix(folder)}.`)).closeSync();
    return false;
  } catch (error) {
    return isAccessRefused(error);
  }
}

export const normalisationsOf = (name: string): string[] => [name.normalize('NFC'), name.normalize('NFD')];

/** One letter only: a disk does not take the SS of an upper-case ß for it. */
const inOtherCase = (name: string): string =>
  name.replace(/[a-z]/i.test(name) ? /[a-z]/i : /(?!ß)\p{LC}/u, (letter) =>
    letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase(),
  );

/**
 * The path with its last name as the folder lists it. On such a disk a file also answers to its old name after
 * `mv a A`, and must not pass for two files. The folder is listed only where another spelling is answered.
 */
export function asListed(path: string, list: (folder: string) => string[] | undefined = namesIn): string {
  const [folder, name] = [dirname(path), basename(path)];
  const isAnswered = (other: string): boolean => other !== name && existsSync(onDisk(join(folder, other)));
  const names = [inOtherCase(name), ...normalisationsOf(name)].some(isAnswered) ? list(folder) : undefined;
  if (!names || names.includes(name) || !statOf(path)) return path;
  const alike = names.filter((other) => folded(other) === folded(name));
  return join(folder, alike.find((other) => other.normalize() === name.normalize()) ?? alike[0] ?? name);
}

/** With every symlink resolved, as far as the path exists. */
export function realPath(path: string): string {
  try {
    return escaped(realpathSync.native(path));
  } catch {
    return dirname(path) === path ? path : realLocation(path);
  }
}

/** The same, but a symlink at the very end stays. */
export const realLocation = (path: string): string => asListed(join(realPath(dirname(path)), escaped(basename(path))));
