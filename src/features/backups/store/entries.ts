import { constants, type Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Database } from '../../../store/database';
import { ancestorsOf, asPrefix, rangeBelow } from '../paths';
import type { EntryType } from '../types';

/** What is at a path. See `entries` in the first migration of backups.db. */
export interface State {
  mode: number;
  content: number | null;
}

export interface Entry extends State {
  /** Differs whenever the file may have changed. A file's begins with its inode. */
  stamp: string;
}

export const ABSENT: Entry = { mode: 0, content: null, stamp: '' };
/** The stamp of a folder whose files are left out. */
export const SKIPPED = 'skipped';

/** Ends the stamp of a folder that could not be listed, or of a file that could not be read just then. */
export const REFUSED = '!';

const TYPES: Record<number, EntryType> = {
  [constants.S_IFREG]: 'file',
  [constants.S_IFLNK]: 'link',
  [constants.S_IFDIR]: 'folder',
};

/** Undefined for nothing at all, and for sockets, pipes and devices. */
export const typeOf = (mode: number): EntryType | undefined => TYPES[mode & constants.S_IFMT];

export const isSaved = ({ mode, content }: State): boolean =>
  content !== null || mode === 0 || typeOf(mode) === 'folder';

/** Two files that could not be saved are never known to be the same. */
export const isSame = (a: State, b: State): boolean => a.mode === b.mode && a.content === b.content && isSaved(a);

export const stampOf = (stats: Stats): string =>
  stats.isDirectory()
    ? `d${stats.mode}:${stats.ino}`
    : `${stats.ino}:${stats.size}:${Math.trunc(stats.mtimeMs % 1e9)}:${Math.trunc((stats.ctimeMs % 1e9) * 1000)}`;

export const isEnteredFolder = (stamp: string | undefined): boolean => stamp?.startsWith('d') ?? false;

/** False if another folder has taken the place of the one that has this stamp. */
export const isSameFolder = (stamp: string, { ino }: Stats): boolean =>
  Number.parseFloat(stamp.split(':')[1] ?? '') === ino;

const keyOf = (path: string): [string, string] => [asPrefix(dirname(path)), basename(path)];

export const readEntry = (db: Database, path: string): Entry =>
  db.get<Entry>('SELECT stamp, mode, content FROM entries WHERE folder = ? AND name = ?', ...keyOf(path)) ?? ABSENT;

/** Whether a folder is left out, by itself or with one above it. */
export const isInSkipped = (db: Database, folder: string): boolean =>
  [folder, ...ancestorsOf(folder)].some((each) => readEntry(db, each).stamp === SKIPPED);

export function writeEntry(db: Database, path: string, { stamp, mode, content }: Entry): void {
  if (mode === 0) db.run('DELETE FROM entries WHERE folder = ? AND name = ?', ...keyOf(path));
  else db.run('INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)', ...keyOf(path), stamp, mode, content);
}

/** Stamps by name. One joined string crosses from SQLite several times faster than a row for each file. */
export function stampsIn(db: Database, folder: string): Map<string, string> {
  const joined = db.get<{ joined: string | null }>(
    "SELECT group_concat(name || '/' || stamp, '/') AS joined FROM entries WHERE folder = ?",
    asPrefix(folder),
  )?.joined;
  const fields = joined?.split('/') ?? [];
  const stamps = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 2) stamps.set(fields[at] as string, fields[at + 1] as string);
  return stamps;
}

export const isFolderSql = (mode: string): string => `${mode} & ${constants.S_IFMT} = ${constants.S_IFDIR}`;

const SELECTIONS = {
  all: 'WHERE',
  skipped: `INDEXED BY entries_skipped WHERE stamp = '${SKIPPED}' AND`,
  unlistable: `INDEXED BY entries_unlistable WHERE stamp GLOB 'd*${REFUSED}' AND`,
  unsaved: `INDEXED BY entries_unsaved WHERE content IS NULL AND mode & ${constants.S_IFMT} != ${constants.S_IFDIR} AND`,
};

/** Deepest first. */
export const entriesBelow = (db: Database, folder: string, which: keyof typeof SELECTIONS): string[] =>
  db
    .all<{ path: string }>(
      `SELECT folder || name AS path FROM entries ${SELECTIONS[which]} folder >= ? AND folder < ? ORDER BY folder DESC`,
      ...rangeBelow(folder),
    )
    .map(({ path }) => path);
