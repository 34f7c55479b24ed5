import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { accessAdvice } from '../../../lib/system/access';
import { isWithin } from '../../../lib/system/folders';
import { followLinks } from '../../../lib/system/user-file';
import { formatBytes } from '../../../lib/text/bytes';
import { type Localized, localized } from '../../../lib/text/localized';
import { isExcluded, isNeverScanned, isScanned, mayBeGenerated } from '../coverage';
import {
  ancestorsOf,
  asListed,
  escaped,
  isUnlistable,
  namesIn,
  normalisationsOf,
  realLocation,
  realPath,
} from '../paths';
import { MB } from '../sizes';
import { type OpenCall, openCalls } from '../store/calls';
import { entriesBelow, isEnteredFolder, isInSkipped, isSaved, readEntry, SKIPPED, typeOf } from '../store/entries';
import type { Vault } from '../store/vault';
import { type RecordOptions, record } from './record';
import { Scan, type Suspect, TooManyFiles, tryStat, UNREADABLE } from './scan';

/** For a named folder that is not part of a saved project, and for the names that one pattern is tried on. */
const MAX_NAMED_FILES = 20_000;

/** A path that a call says it will change. */
export interface Target {
  path: string;
  isGlob?: boolean;
  isDelete?: boolean;
  recursive?: boolean;
  /** It may not be written at all, like an argument of an unknown program. */
  isGuess?: boolean;
  /** Nothing in it is lost, as with `mv`, `chmod` and `touch`, so it is no reason to ask. */
  keepsContents?: boolean;
  /** It is moved to a name that another moved file may take too. */
  mayCollide?: boolean;
  /** The command writes it once, and quickly. */
  isWrittenOnce?: boolean;
}

type Reach = Pick<OpenCall, 'kind' | 'root' | 'isWide'>;

const isFolder = (path: string): boolean => {
  const stats = tryStat(path);
  return stats !== UNREADABLE && stats?.isDirectory() === true;
};

/** `onUnlistable` hears of each folder on the way whose names cannot be read. */
async function expand(glob: string, root: string, onUnlistable: (folder: string) => void): Promise<string[]> {
  const { default: picomatch } = await import('picomatch');
  let budget = MAX_NAMED_FILES;
  const children = (folder: string): string[] => {
    const names = namesIn(folder) ?? [];
    if (isUnlistable(folder)) onUnlistable(realPath(folder));
    budget -= names.length;
    if (budget < 0) throw new TooManyFiles();
    return names;
  };
  const deep = (folder: string): string[] => [
    folder,
    ...children(folder)
      .map((name) => join(folder, name))
      .filter((path) => isFolder(path) && isScanned(isWithin(path, root) ? root : folder, path))
      .flatMap(deep),
  ];
  const top = parse(glob).root;
  let paths = [resolve(top)];
  for (const segment of glob.slice(top.length).split('/')) {
    if (segment === '**') paths = paths.flatMap(deep);
    else if (/(?<!\\)[*?[]/.test(segment)) {
      const matches = picomatch([segment, segment.normalize()], { dot: true, nocase: process.platform === 'win32' });
      paths = paths.flatMap((folder) =>
        children(folder).flatMap((name) => (matches(name) || matches(name.normalize()) ? join(folder, name) : [])),
      );
    } else paths = paths.map((folder) => join(folder, segment.replace(/\\(.)/g, '$1')));
  }
  return paths
    .filter((path) => tryStat(path) !== undefined)
    .map((path) => asListed(join(realPath(dirname(path)), basename(path))));
}

/** A file that is written anew may take the name as the call spells it, or as the disk normalises it. */
function laterNamesOf(place: string, given: string): string[] {
  const name = escaped(basename(given));
  const names = [name, ...normalisationsOf(name)].map((each) => join(dirname(place), each));
  const isNew = tryStat(place) === undefined;
  return names.filter((path) => path !== place && (isNew ? tryStat(path) === undefined : asListed(path) === place));
}

export interface Named {
  path: string;
  isDelete: boolean;
  isGuess: boolean;
  keepsContents: boolean;
  isWrittenOnce?: boolean;
}

/** Targets as real paths. A write goes through a symlink, and makes the folders on its way. */
export async function resolveTargets(
  vault: Vault,
  reach: Reach,
  targets: Target[],
): Promise<{ named: Named[]; tooMany: Named[]; unlistable: Gap[] }> {
  const isOffLimits = isExcluded(vault.settings, vault.locations);
  const named = new Map<string, Named>();
  const tooMany: Named[] = [];
  const unlistable: Gap[] = [];
  const colliding: string[] = [];
  for (const target of targets) {
    const { path: given, isGlob = false, isDelete = false, isGuess = false, keepsContents = false, recursive } = target;
    const isSwept = reach.isWide && isWithin(escaped(resolve(given)), reach.root);
    if (isGuess && isGlob && isSwept) continue;
    const onUnlistable = (path: string): unknown =>
      isOffLimits(path) || unlistable.push(unlistableGap(path, keepsContents || isGuess));
    let places: string[] = [];
    try {
      places = isGlob ? await expand(given, reach.root, onUnlistable) : [realLocation(resolve(given))];
    } catch (error) {
      if (!(error instanceof TooManyFiles)) throw error;
      if (!isSwept) tooMany.push({ path: given, isDelete, isGuess, keepsContents });
    }
    if (target.mayCollide) colliding.push(...places);
    for (const place of places) {
      const stats = tryStat(place);
      const isLink = stats !== UNREADABLE && stats?.isSymbolicLink();
      const ends = isLink && !isDelete ? [place, linkTarget(place)] : [place];
      const missing =
        stats === undefined && !isDelete && !isGuess
          ? ancestorsOf(place).filter((folder) => tryStat(folder) === undefined)
          : [];
      const later = isGlob || isDelete || isGuess || isFolder(place) ? [] : laterNamesOf(place, resolve(given));
      for (const path of [...missing, ...ends, ...later]) {
        if (isOffLimits(path) || (isFolder(path) && !recursive && !isDelete)) continue;
        const earlier = named.get(path) ?? { isDelete, isGuess, keepsContents: true };
        named.set(path, {
          path,
          isWrittenOnce: target.isWrittenOnce || named.get(path)?.isWrittenOnce,
          isDelete: isDelete || earlier.isDelete,
          isGuess: isGuess && earlier.isGuess,
          keepsContents: (keepsContents || isGuess) && earlier.keepsContents,
        });
      }
    }
  }
  for (const path of colliding.length > 1 ? colliding : []) {
    const moved = named.get(path);
    if (moved) moved.keepsContents = false;
  }
  return { named: [...named.values()], tooMany, unlistable };
}

function linkTarget(link: string): string {
  try {
    return realLocation(followLinks(link));
  } catch {
    return link;
  }
}

/** Records single paths, without looking into folders. */
export async function observePaths(vault: Vault, paths: string[], options: RecordOptions = {}): Promise<void> {
  if (paths.length === 0) return;
  const { db } = vault;
  const roots = openCalls(db).map((call) => call.root);
  const seen = new Map<string, boolean>();
  const suspects = paths.map((path): Suspect => {
    const folder = dirname(path);
    const isSeen =
      seen.get(folder) ??
      (isEnteredFolder(readEntry(db, folder).stamp) ||
        (roots.some((root) => isScanned(root, folder)) && !isInSkipped(db, folder)));
    seen.set(folder, isSeen);
    return { path, size: 0, wasHidden: !isSeen, isSkipped: readEntry(db, path).stamp === SKIPPED };
  });
  return record(vault, suspects, { ...options, insist: true });
}

/** Records the single files among a call's named paths. Returns the rest: those that are or were folders. */
export async function observeFiles(vault: Vault, { kind }: Reach, paths: string[]): Promise<string[]> {
  const hasFiles = (path: string): boolean => isFolder(path) || typeOf(readEntry(vault.db, path).mode) === 'folder';
  const folders = new Set(kind === 'edit' || kind === 'restore' ? [] : paths.filter(hasFiles));
  await observePaths(
    vault,
    paths.filter((path) => !folders.has(path)),
  );
  return [...folders];
}

/** Records the named folders that a sweep of the project does not. Returns those that hold too many files. */
export async function observeFolders(vault: Vault, { root, isWide }: Reach, folders: string[]): Promise<string[]> {
  const tooMany: string[] = [];
  for (const path of folders) {
    const isInside = isWithin(path, root);
    if (isInside && isWide) continue;
    const scan = new Scan(vault, isInside ? root : path, MAX_NAMED_FILES);
    try {
      await scan.visit(path);
      await record(vault, scan.suspects);
    } catch (error) {
      if (!(error instanceof TooManyFiles)) throw error;
      tooMany.push(path);
    }
  }
  return tooMany;
}

/** Something that a call names and that is not saved. */
export interface Gap extends Pick<Named, 'path' | 'keepsContents'> {
  reason: Localized;
  /** Access to the folder is refused. The reason says how to grant it. */
  isUnlistable?: true;
}

export function unlistableGap(path: string, keepsContents: boolean): Gap {
  const { en, zh } = accessAdvice();
  const reason = localized(`it cannot be listed. ${en}`, `无法列出其中的内容。${zh}`);
  return { path, keepsContents, reason, isUnlistable: true };
}

export const tooManyGap = ({ path, keepsContents }: Named): Gap => ({
  path,
  keepsContents,
  reason: localized(`it holds more than ${MAX_NAMED_FILES} files`, `其中的文件超过 ${MAX_NAMED_FILES} 个`),
});

/** Whether it is left out on purpose, so that nobody need be asked about it. */
export const isLeftOut = ({ db }: Vault, root: string, path: string): boolean =>
  isFolder(path) &&
  !isEnteredFolder(readEntry(db, path).stamp) &&
  (path.split(sep).some(isNeverScanned) ||
    isInSkipped(db, path) ||
    mayBeGenerated(isWithin(path, root) ? root : dirname(path), path));

/** The files that a call is about to change, move or delete, and that could not be saved. */
export function gapsIn(vault: Vault, named: Named[]): Gap[] {
  const { db, settings } = vault;
  const doomed = named.flatMap(({ path, isDelete, keepsContents }) => {
    if (!isFolder(path)) return [{ path, keepsContents }];
    const below = [...entriesBelow(db, path, 'unlistable'), ...(isDelete ? entriesBelow(db, path, 'unsaved') : [])];
    return [path, ...below].map((each) => ({ path: each, keepsContents }));
  });
  const limit = formatBytes(settings.maxFileMb * MB);
  return doomed.flatMap(({ path, keepsContents }) => {
    const stats = tryStat(path);
    if (isFolder(path)) return isUnlistable(path) ? [unlistableGap(path, keepsContents)] : [];
    if (stats === undefined || (stats !== UNREADABLE && isSaved(readEntry(db, path)))) return [];
    const isLarge = stats !== UNREADABLE && stats.size > settings.maxFileMb * MB;
    if (!isLarge && isUnlistable(dirname(path))) return [unlistableGap(dirname(path), keepsContents)];
    const reason = isLarge
      ? localized(`it is larger than ${limit}`, `它大于 ${limit}`)
      : localized('it cannot be read, or the project is past its size limit', '它不可读，或项目已超出大小上限');
    return [{ path, keepsContents, reason }];
  });
}

/** What a call is about to delete that is left out of the backups on purpose. */
export function lossesAmong(vault: Vault, root: string, targets: Target[], named: Named[]): string[] {
  const deleted = targets.filter(({ isDelete, isGlob }) => isDelete && !isGlob).map(({ path }) => resolve(path));
  return [
    ...(deleted.length > 0 ? deleted.filter(isExcluded(vault.settings, vault.locations)).filter(tryStat) : []),
    ...named.filter(({ path, isDelete }) => isDelete && isLeftOut(vault, root, path)).map(({ path }) => path),
  ];
}
