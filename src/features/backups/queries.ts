import type { Database, SqlValue } from '../../store/database';
import { HAS_GIT_LINE } from './git/history';
import { rangeBelow } from './paths';
import { type ChangeRow, IS_LISTED } from './store/changes';
import { entriesBelow, isFolderSql, typeOf } from './store/entries';
import { exemptionOf, readSnapshot, statusOf } from './store/snapshots';
import type { Vault } from './store/vault';
import type { Change, ChangedFile, Coverage, Turn } from './types';

const EXAMPLES = 20;

export interface ChangeFilter {
  turnId?: number;
  sessionId?: string;
  toolUseId?: string;
  /** Exactly this path. */
  path?: string;
  /** This path, and everything below it. */
  within?: string;
  /** A part of a path. */
  query?: string;
  limit: number;
}

export interface ListFilter {
  project?: string;
  sessionId?: string;
  toolUseId?: string;
  /** A part of a path. */
  query?: string;
  limit: number;
}

/** A WHERE clause of the conditions whose first value is given. */
function where(conditions: [sql: string, ...values: (SqlValue | undefined)[]][]): [string, SqlValue[]] {
  const active = conditions.filter((condition) => condition.length === 1 || condition[1] !== undefined);
  return [active.map(([sql]) => sql).join(' AND '), active.flatMap(([, ...values]) => values as SqlValue[])];
}

const MATCHES = "path LIKE ? ESCAPE '\\'";
const patternOf = (query: string | undefined): string | undefined =>
  query ? `%${query.replace(/[\\%_]/g, '\\$&')}%` : undefined;

type JoinedRow = ChangeRow &
  Pick<Change, 'size' | 'tool' | 'summary' | 'toolUseId' | 'sessionId' | 'promptId' | 'project'>;

function toChange(row: JoinedRow): Change {
  const { id, path, size, doubt, tool, summary, toolUseId, sessionId, promptId, project } = row;
  const type = typeOf(row.before_mode || row.after_mode) ?? 'file';
  return {
    id,
    path,
    savedAt: row.at,
    type,
    size,
    doubt,
    action: row.before_mode === 0 ? 'created' : row.after_mode === 0 ? 'deleted' : 'modified',
    isRestorable: row.before_mode === 0 || type === 'folder' || size !== null,
    isPinned: row.is_pinned === 1,
    isUndone: row.is_undone === 1,
    callId: row.call_id,
    tool,
    summary,
    toolUseId,
    sessionId,
    promptId,
    project,
  };
}

/** Newest first. */
export function listChanges(
  db: Database,
  { turnId, sessionId, toolUseId, path, within, query, limit }: ChangeFilter,
): Change[] {
  const [conditions, values] = where([
    [path === undefined && within === undefined ? IS_LISTED : 'NOT is_companion'],
    ['turn_id = ?', turnId],
    ['session_id = ?', sessionId],
    ['use_id = ?', toolUseId],
    ['path = ?', path],
    [MATCHES, patternOf(query)],
    ['(path = ? OR (path >= ? AND path < ?))', within, ...rangeBelow(within ?? '')],
  ]);
  return db
    .all<JoinedRow>(
      `SELECT changes.*, tool, summary, project, use_id AS toolUseId, session_id AS sessionId, prompt_id AS promptId,
         (SELECT size FROM contents WHERE id = before_content AND hash IS NOT NULL) AS size
       FROM changes JOIN calls ON calls.id = call_id JOIN turns ON turns.id = turn_id
       WHERE ${conditions} ORDER BY changes.id DESC LIMIT ?`,
      ...values,
      limit,
    )
    .map(toChange);
}

const CHANGES_OF_TURN = `FROM calls JOIN changes ON call_id = calls.id WHERE turn_id = turns.id AND ${IS_LISTED}`;
const GIT_OF_TURN = `FROM calls JOIN git_calls ON call_id = calls.id WHERE turn_id = turns.id AND ${HAS_GIT_LINE}`;

/** Those that changed something, newest first. */
export function listTurns(
  db: Database,
  { project, sessionId, toolUseId, query, limit }: ListFilter,
): Omit<Turn, 'prompt' | 'isLatest'>[] {
  const [conditions, values] = where([
    ['project = ?', project],
    ['session_id = ?', sessionId],
    ['id IN (SELECT turn_id FROM calls WHERE use_id = ?)', toolUseId],
    [`EXISTS (SELECT 1 ${CHANGES_OF_TURN} AND ${MATCHES})`, patternOf(query)],
    [`(EXISTS (SELECT 1 ${CHANGES_OF_TURN}) OR EXISTS (SELECT 1 ${GIT_OF_TURN}))`],
  ]);
  const turns = db.all<Omit<Turn, 'prompt' | 'isLatest' | 'restore'> & { tool: string | null; path: string | null }>(
    `SELECT id, session_id AS sessionId, prompt_id AS promptId, project, at,
       (SELECT count(DISTINCT path) ${CHANGES_OF_TURN} AND NOT ${isFolderSql('(before_mode | after_mode)')}) AS files,
       (SELECT count(*) ${GIT_OF_TURN}) AS gitCalls,
       iif(session_id = '', (SELECT tool FROM calls WHERE turn_id = turns.id), NULL) AS tool,
       iif(session_id = '', (SELECT path ${CHANGES_OF_TURN} ORDER BY ${isFolderSql('(before_mode | after_mode)')}), NULL) AS path
     FROM turns WHERE ${conditions} ORDER BY id DESC LIMIT ?`,
    ...values,
    limit,
  );
  return turns.map(({ tool, path, ...turn }) => ({ ...turn, restore: tool === null ? null : { tool, path } }));
}

/** Most recently changed first. */
export function listFiles(db: Database, { project, query, limit }: ListFilter): ChangedFile[] {
  const [conditions, values] = where([
    [IS_LISTED],
    ['path >= ? AND path < ?', ...(project === undefined ? [undefined] : rangeBelow(project))],
    [MATCHES, patternOf(query)],
  ]);
  const rows = db.all<Omit<ChangedFile, 'type'> & { mode: number }>(
    `SELECT changes.path, changes.at AS savedAt, versions, project, iif(before_mode, before_mode, after_mode) AS mode
     FROM (SELECT max(id) AS newest, count(*) AS versions FROM changes WHERE ${conditions}
           GROUP BY path ORDER BY newest DESC LIMIT ?)
     JOIN changes ON changes.id = newest JOIN calls ON calls.id = call_id JOIN turns ON turns.id = turn_id
     ORDER BY newest DESC`,
    ...values,
    limit,
  );
  return rows.map(({ mode, ...file }) => ({ ...file, type: typeOf(mode) ?? 'file' }));
}

/** The files that one prompt certainly changed, and that were still there afterwards. */
export function filesOfPrompt(db: Database, sessionId: string, promptId: string): string[] {
  return db
    .all<{ path: string; after_mode: number }>(
      `SELECT path, after_mode, max(changes.id) FROM turns JOIN calls ON turn_id = turns.id JOIN changes ON call_id = calls.id
       WHERE session_id = ? AND prompt_id = ? AND doubt IS NULL AND ${IS_LISTED} AND NOT is_undone GROUP BY path`,
      sessionId,
      promptId,
    )
    .filter((row) => typeOf(row.after_mode) === 'file')
    .map((row) => row.path);
}

export function coverageOf({ db, settings, locations }: Vault, root: string): Coverage {
  const snapshot = readSnapshot(db, root);
  const status = exemptionOf(root, settings, locations) ?? statusOf(snapshot);
  if (status !== 'ready') {
    return { status, progress: snapshot?.progress ?? null, files: 0, unsavedCount: 0, unsaved: [], skippedFolders: [] };
  }
  const unsaved = entriesBelow(db, root, 'unsaved');
  const saved = db.get<{ files: number }>(
    'SELECT count(content) AS files FROM entries WHERE folder >= ? AND folder < ?',
    ...rangeBelow(root),
  );
  return {
    status,
    progress: null,
    files: saved?.files ?? 0,
    unsavedCount: unsaved.length,
    unsaved: unsaved.reverse().slice(0, EXAMPLES),
    skippedFolders: entriesBelow(db, root, 'skipped').reverse().slice(0, EXAMPLES),
  };
}
