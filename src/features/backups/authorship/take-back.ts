import type { Database } from '../../../store/database';
import { mergeText } from '../restore/merge';
import { MB } from '../sizes';
import { afterOf, beforeOf, type ChangeRow } from '../store/changes';
import { contentInfo, DamagedContent, loadContent } from '../store/contents';
import { isSame, isSaved, type State, typeOf } from '../store/entries';

/** Comparing longer texts would hold up the thread that every session's calls wait for. */
export const MAX_MERGED_BYTES = 4 * MB;

/** Stored contents, or the bytes that a merge made. */
export interface Version extends State {
  bytes?: Buffer;
}

export const isAt = (version: Version, state: State): boolean => !version.bytes && isSame(version, state);

export const bytesOf = (db: Database, version: Version): Buffer =>
  version.bytes ?? loadContent(db, version.content as number);

export function isMergeable(db: Database, version: Version): boolean {
  if (typeOf(version.mode) !== 'file') return false;
  const info = version.bytes ? undefined : contentInfo(db, version.content);
  return version.bytes !== undefined || (info?.kind === 'text' && info.size <= MAX_MERGED_BYTES);
}

/** `now` with one change taken out of it, or undefined for a conflict. */
function takeBack(db: Database, now: Version, before: State, after: State): Version | undefined {
  if (isAt(now, after)) return before;
  if (typeOf(now.mode) === 'folder' && typeOf(after.mode) === 'folder' && before.mode === 0) return before;
  if (typeOf(now.mode) === 'folder' && typeOf(before.mode) === 'folder') return now;
  if (![now, before, after].every((state) => typeOf(state.mode) === 'file')) return undefined;
  const mode = now.mode === after.mode ? before.mode : now.mode;
  if (before.content !== null && before.content === after.content) return { ...now, mode };
  if (now.content !== null && (now.content === after.content || now.content === before.content))
    return { mode, content: before.content };
  if (![now, before, after].every((state) => isMergeable(db, state))) return undefined;
  try {
    const ours = bytesOf(db, now);
    const bytes = mergeText(bytesOf(db, after), ours, bytesOf(db, before));
    if (bytes?.equals(ours)) return { ...now, mode };
    return bytes && { mode, content: null, bytes };
  } catch (error) {
    if (error instanceof DamagedContent) return undefined;
    throw error;
  }
}

/** Cleaning erases the versions in the middle of a run of changes first, and that must not break the run. */
function followsOn(earlier: ChangeRow, later: ChangeRow): boolean {
  const [end, start] = [afterOf(earlier), beforeOf(later)];
  return isSame(end, start) || (!isSaved(end) && !isSaved(start));
}

/**
 * Takes one file's changes out of `current` from the last to the first, and keeps whatever else was done between and
 * after them. Undefined for a conflict.
 */
export function takeBackAll(db: Database, current: State, rows: ChangeRow[]): Version | undefined {
  let version: Version | undefined = current;
  for (let at = rows.length - 1; at >= 0 && version; at--) {
    const now: Version = version;
    const row = rows[at] as ChangeRow;
    // Someone has put an earlier version back already.
    const earlier = isAt(now, afterOf(row))
      ? -1
      : rows.slice(0, at + 1).findLastIndex((each) => isAt(now, beforeOf(each)));
    if (earlier >= 0) {
      at = earlier;
      continue;
    }
    // Changes that follow on from each other are tried as one first: a line that came and went is no conflict.
    let start = at;
    while (start > 0 && followsOn(rows[start - 1] as ChangeRow, rows[start] as ChangeRow)) start--;
    const [from, to] = [beforeOf(rows[start] as ChangeRow), afterOf(row)];
    version = isSame(from, to) ? now : takeBack(db, now, from, to);
    if (version) at = start;
    else if (start < at) version = takeBack(db, now, beforeOf(row), to);
  }
  return version;
}
