import { groupBy } from '../../lib/text/group-by';
import type { Database } from '../../store/database';
import { addChange, afterOf, beforeOf, type ChangeRow, changesOfCall } from './store/changes';
import { contentInfo } from './store/contents';
import { isSaved, readEntry } from './store/entries';

const JOURNAL_ENDINGS = ['-wal', '-shm', '-journal'];

/** The database that a path would belong to, going by its name. */
export function mainFileOf(path: string): string {
  const ending = JOURNAL_ENDINGS.find((each) => path.endsWith(each));
  return ending ? path.slice(0, -ending.length) : path;
}

export const filesOfDatabase = (main: string): string[] => [main, ...JOURNAL_ENDINGS.map((ending) => main + ending)];

/** `rows` are changes of the files that belong to `main` by name. An unsaved file is judged by its having a journal. */
export function isDatabase(db: Database, main: string, rows: ChangeRow[]): boolean {
  const own = rows.filter((row) => row.path === main);
  return [readEntry(db, main), ...own.map(beforeOf), ...own.map(afterOf)].some((state) =>
    isSaved(state) ? contentInfo(db, state.content)?.kind === 'database' : own.length < rows.length,
  );
}

/** Notes the unchanged files of each SQLite database that the call changed: a journal fits only its own main file. */
export function addCompanions(db: Database, callId: number): void {
  // Asked in one go, since a checkout can change thousands of files.
  const hasCandidates = db.get(
    `SELECT 1 FROM changes WHERE call_id = ? AND (path GLOB '*-wal' OR path GLOB '*-shm' OR path GLOB '*-journal'
       OR EXISTS (SELECT 1 FROM contents WHERE id IN (before_content, after_content) AND kind = 'database'))`,
    callId,
  );
  for (const [main, rows] of groupBy(hasCandidates ? changesOfCall(db, callId) : [], (row) => mainFileOf(row.path))) {
    if (!isDatabase(db, main, rows)) continue;
    for (const path of filesOfDatabase(main)) {
      const entry = readEntry(db, path);
      if (entry.mode === 0 || rows.some((row) => row.path === path)) continue;
      const id = addChange(db, callId, { path, before: entry, after: entry }, null);
      db.run('UPDATE changes SET is_companion = 1 WHERE id = ?', id);
    }
  }
}
