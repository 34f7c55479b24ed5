import { TimeSlice } from '../../../lib/async/time-slice';
import { editsOf } from '../../../lib/text/line-edits';
import type { Database } from '../../../store/database';
import { bytesOf, type Version } from '../authorship/take-back';
import { MAX_SHOWN_BYTES } from '../sides';
import { contentInfo, DamagedContent, kindOf } from '../store/contents';
import type { Vault } from '../store/vault';
import { byteLinesOf } from './hunks';
import type { NetFile } from './net-files';
import type { LineCounts } from './types';

/** Undefined for what is not saved, is damaged or is larger than `maxBytes`. */
export function savedBytes(db: Database, version: Version, maxBytes: number): Buffer | undefined {
  const size = version.bytes?.length ?? contentInfo(db, version.content)?.size;
  try {
    return size !== undefined && size <= maxBytes ? bytesOf(db, version) : undefined;
  } catch (error) {
    if (error instanceof DamagedContent) return undefined;
    throw error;
  }
}

function linesIn(db: Database, version: Version): string[] | undefined {
  if (version.mode === 0) return [];
  const bytes = savedBytes(db, version, MAX_SHOWN_BYTES);
  return bytes && kindOf(bytes) === 'text' ? byteLinesOf(bytes) : undefined;
}

function count(db: Database, { before, after }: NetFile): LineCounts | undefined {
  const olds = linesIn(db, before);
  const news = olds && linesIn(db, after);
  if (!olds || !news) return undefined;
  const counts = { added: 0, removed: 0 };
  for (const { oldStart, oldEnd, newStart, newEnd } of editsOf(olds, news)) {
    counts.added += newEnd - newStart;
    counts.removed += oldEnd - oldStart;
  }
  return counts;
}

/** Null for a version that is not in the store. */
const idOf = ({ mode, content, bytes }: Version): number | null => (mode === 0 ? 0 : bytes ? null : content);

type Row = [before: number, after: number, added: number | null, removed: number | null];

/** Fills in `lines` where it is pending, and lets other work run meanwhile. False if `limitMs` was not enough. */
export async function countLines(vault: Vault, files: NetFile[], limitMs?: number): Promise<boolean> {
  const { db } = vault;
  const time = new TimeSlice(limitMs);
  const unsaved: Row[] = [];
  for (const file of files) {
    if (file.lines !== 'pending') continue;
    const [before, after] = [idOf(file.before), idOf(file.after)];
    const known = db.get<{ added: number | null; removed: number }>(
      'SELECT added, removed FROM line_counts WHERE before_content = ? AND after_content = ?',
      before,
      after,
    );
    if (known) file.lines = known.added === null ? 'none' : { added: known.added, removed: known.removed };
    else {
      const counts = count(db, file);
      file.lines = counts ?? 'none';
      if (before !== null && after !== null)
        unsaved.push([before, after, counts?.added ?? null, counts?.removed ?? null]);
    }
    if (time.isUsedUp && !(await time.pause())) break;
  }
  if (unsaved.length > 0) {
    vault.withoutSync(() => {
      for (const row of unsaved) db.run('INSERT OR IGNORE INTO line_counts VALUES (?, ?, ?, ?)', ...row);
    });
  }
  return files.every(({ lines }) => lines !== 'pending');
}
