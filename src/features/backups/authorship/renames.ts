import { basename, dirname, sep } from 'node:path';
import { isWithin } from '../../../lib/system/folders';
import { groupBy } from '../../../lib/text/group-by';
import type { Database } from '../../../store/database';
import { afterOf, beforeOf, type ChangeRow } from '../store/changes';
import { contentInfo, DamagedContent } from '../store/contents';
import { type State, typeOf } from '../store/entries';
import { bytesOf, isMergeable } from './take-back';

/** Past this many deleted or created files in one call, only files with the same contents are paired. */
const MAX_COMPARED_FILES = 30;
const MAX_COMPARED_BYTES = 256 * 1024;
/** So many of a deleted folder's files are looked for under another folder. */
const PROBES = 5;

/** One call deleted a file or folder, and created the same under another name. */
export interface Rename {
  from: ChangeRow;
  to: ChangeRow;
}

const isFolderRow = (row: ChangeRow): boolean => typeOf(row.before_mode || row.after_mode) === 'folder';

/** Gives the share of lines that two texts have in common, from 0 to 1. */
function comparer(db: Database): (a: State, b: State) => number {
  const known = new Map<number | null, Set<string>>();
  const read = (state: State): Set<string> => {
    if (!isMergeable(db, state) || (contentInfo(db, state.content)?.size ?? 0) > MAX_COMPARED_BYTES) return new Set();
    try {
      return new Set(
        bytesOf(db, state)
          .toString('latin1')
          .match(/[^\n]+/g),
      );
    } catch (error) {
      if (error instanceof DamagedContent) return new Set();
      throw error;
    }
  };
  const linesOf = (state: State): Set<string> => {
    if (!known.has(state.content)) known.set(state.content, read(state));
    return known.get(state.content) as Set<string>;
  };
  return (a, b) => {
    if (a.content !== null && a.content === b.content) return 1;
    const [first, second] = [linesOf(a), linesOf(b)];
    return [...first].filter((line) => second.has(line)).length / Math.max(1, first.size, second.size);
  };
}

function renamesInCall(db: Database, rows: ChangeRow[]): Rename[] {
  const byPath = (list: ChangeRow[]): Map<string, ChangeRow> => new Map(list.map((row) => [row.path, row]));
  const gone = byPath(rows.filter((row) => row.after_mode === 0));
  const made = byPath(rows.filter((row) => row.before_mode === 0));
  if (gone.size === 0 || made.size === 0) return [];
  const renames: Rename[] = [];
  const likeness = comparer(db);
  const pair = (from: ChangeRow, to: ChangeRow | undefined): void => {
    if (!to || from.path === to.path || typeOf(from.before_mode) !== typeOf(to.after_mode)) return;
    renames.push({ from, to });
    gone.delete(from.path);
    made.delete(to.path);
  };
  const filesIn = (list: Map<string, ChangeRow>): ChangeRow[] => [...list.values()].filter((row) => !isFolderRow(row));

  const namesakes = groupBy(filesIn(made), (row) => basename(row.path));
  const children = groupBy([...gone.values()], (row) => dirname(row.path));
  const below = (folder: string): ChangeRow[] =>
    (children.get(folder) ?? []).flatMap((row) => [row, ...below(row.path)]);
  const folders = [...gone.values()].filter(isFolderRow).sort((a, b) => a.path.length - b.path.length);
  for (const folder of folders) {
    if (!gone.has(folder.path)) continue;
    const inside = below(folder.path);
    const rest = (row: ChangeRow): string => row.path.slice(folder.path.length);
    const files = inside.filter((row) => !isFolderRow(row));
    const candidates = files.slice(0, PROBES).flatMap((file) =>
      (namesakes.get(basename(file.path)) ?? [])
        .filter((other) => other.path.endsWith(rest(file)) && made.has(other.path))
        .slice(0, MAX_COMPARED_FILES)
        .filter((other) => file.before_content === null || likeness(beforeOf(file), afterOf(other)) >= 0.5)
        .map((other) => other.path.slice(0, -rest(file).length)),
    );
    // A folder may hold nothing but what is left out of the backups.
    if (files.length === 0 && gone.size === inside.length + 1 && made.size === gone.size)
      candidates.push([...made.keys()].sort()[0] as string);
    const place = candidates.find(
      (each) => made.has(each) && inside.filter((row) => made.has(each + rest(row))).length * 2 >= inside.length,
    );
    if (place !== undefined) for (const row of [folder, ...inside]) pair(row, made.get(place + rest(row)));
  }

  const copies = groupBy(filesIn(made), (row) => String(row.after_content));
  for (const file of filesIn(gone)) {
    const same = file.before_content === null ? [] : (copies.get(String(file.before_content)) ?? []);
    const namesake = same.slice(0, MAX_COMPARED_FILES).findIndex((row) => basename(row.path) === basename(file.path));
    // All empty files are alike.
    if (namesake >= 0 || (same.length > 0 && contentInfo(db, file.before_content)?.size))
      pair(file, same.splice(Math.max(0, namesake), 1)[0]);
  }

  if (Math.max(filesIn(gone).length, filesIn(made).length) > MAX_COMPARED_FILES) return renames;
  for (const file of filesIn(gone).filter((row) => contentInfo(db, row.before_content)?.size)) {
    const [best] = filesIn(made)
      .map((row) => ({ row, share: likeness(beforeOf(file), afterOf(row)) }))
      .sort((a, b) => b.share - a.share);
    if (best && best.share >= 0.5) pair(file, best.row);
  }
  return renames;
}

/** In the order of their calls. A renamed folder comes before what it holds. */
export const renamesIn = (db: Database, rows: ChangeRow[]): Rename[] =>
  [...groupBy(rows, (row) => String(row.call_id)).values()].flatMap((own) => renamesInCall(db, own));

/** A file's changes under all its names. Each rename is one change, from the old name's contents to the new one's. */
export interface Lineage {
  /** Its first name, which is free now. */
  origin: string;
  rows: ChangeRow[];
  /** The changes that deleted its earlier names. */
  deletions: ChangeRow[];
}

/** Gives a file's lineage by its last name, if it had another before. `byPath` has the changes, oldest first. */
export function lineages(byPath: Map<string, ChangeRow[]>, renames: Rename[]): (path: string) => Lineage | undefined {
  const sources = new Map(renames.map(({ from, to }) => [to.id, from]));
  const follow = (origin: string, rows: ChangeRow[]): Lineage => {
    const [first, ...later] = rows;
    const from = first && sources.get(first.id);
    const older = from && byPath.get(from.path);
    // The old name must have stayed free, or its changes are those of two files.
    if (!first || !from || older?.at(-1)?.id !== from.id) return { origin, rows, deletions: [] };
    const earlier = follow(from.path, older.slice(0, -1));
    const renamed = { ...first, before_mode: from.before_mode, before_content: from.before_content };
    return { ...earlier, rows: [...earlier.rows, renamed, ...later], deletions: [...earlier.deletions, from] };
  };
  return (path) => {
    const rows = byPath.get(path) ?? [];
    const lineage = rows.at(-1)?.after_mode === 0 ? undefined : follow(path, rows);
    return lineage?.origin === path ? undefined : lineage;
  };
}

/** The first name of each renamed folder, by its last. */
export function folderOrigins(renames: Rename[]): Map<string, string> {
  const origins = new Map<string, string>();
  for (const { from, to } of renames.filter((rename) => isFolderRow(rename.to))) {
    origins.set(to.path, origins.get(from.path) ?? from.path);
    origins.delete(from.path);
  }
  for (const [last, first] of origins) if (isWithin(first + sep, last)) origins.delete(last);
  return origins;
}
