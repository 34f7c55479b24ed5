import { truncate } from '../../lib/text/excerpt';
import type { Database, SqlValue } from '../../store/database';
import { SEARCHED_TEXT } from './search-index';
import { planSearch, type SearchPlan } from './search-plan';
import { KINDS, type LogEntry, type LogFilter, type LogLine, type LogSession } from './types';

/** A short query is looked for in this many entries before the index, which is slow only where it is common. */
const SCANNED_FIRST = 5_000;
const PREVIEW_LENGTH = 240;
const PREVIEW_LEAD = 24;
const MAX_SESSIONS = 200;
const MAX_PAGE_LENGTH = 2_000_000;
const LONG_COMMAND_BYTES = 16_000;

export interface Selection {
  sql: string;
  parameters: Record<string, SqlValue>;
}

/** A query without order for `id` and other columns of the matching entries. */
export function selectMatching(filter: LogFilter, search: SearchPlan, columns: string, mayUseIndex = true): Selection {
  const { project, sessionId, outcome, tool, from = 0, before = Number.MAX_SAFE_INTEGER } = filter;
  // FTS5 ignores a bound that is not an integer, and large numbers are bound as reals.
  const parameters: Selection['parameters'] = { ...search.terms, from: BigInt(from), before: BigInt(before) };
  const conditions: string[] = [];
  const require = (name: string, value: string | undefined, condition: string): void => {
    if (value === undefined) return;
    parameters[name] = value;
    conditions.push(condition);
  };
  require('tool', tool, KINDS.some((kind) => kind === tool) ? 'kind = :tool' : 'tool = :tool COLLATE NOCASE');
  // `+` keeps the planner to the narrowest index.
  const isRareOutcome = outcome !== undefined && outcome !== 'succeeded' && sessionId === undefined;
  require('outcome', outcome, isRareOutcome ? "outcome = :outcome AND outcome <> 'succeeded'" : '+outcome = :outcome');
  require('session', sessionId, 'session_id = :session');
  require('project', project, `${isRareOutcome || sessionId !== undefined ? '+' : ''}project = :project`);
  conditions.push(...search.conditions);

  const select = (id: string, source: string, ...more: string[]): string =>
    `SELECT ${id} AS id, ${columns} FROM ${source}
     WHERE ${[`${id} >= :from AND ${id} < :before`, ...more, ...conditions].join(' AND ')}`;
  if (!mayUseIndex || !search.shortcut || sessionId !== undefined)
    return { sql: select('e.id', 'log_entries e'), parameters };
  const { grams, byPrompt } = search.shortcut;
  const own = byPrompt ? [byPrompt.isOwn] : [];
  const parts = [
    select('i.rowid', 'log_index i CROSS JOIN log_entries e ON e.id = i.rowid', 'log_index MATCH :grams', ...own),
    select('u.id', 'log_unindexed u CROSS JOIN log_entries e ON e.id = u.id', ...own),
  ];
  if (byPrompt) {
    parameters.sessions = byPrompt.sessions;
    parts.push(
      select(
        'e.id',
        'log_entries e INDEXED BY log_session',
        'session_id IN (SELECT value FROM json_each(:sessions))',
        `NOT ${byPrompt.isOwn}`,
      ),
    );
  }
  return { sql: parts.join(' UNION ALL '), parameters: { ...parameters, grams } };
}

/** The newest matches. For the next page, set `before` to the last id. */
export function findNewest<Row extends { id: number }>(
  db: Database,
  filter: LogFilter,
  columns: string,
  limit: number,
): Row[] {
  const search = planSearch(db, filter);
  const find = (part: LogFilter, count: number, mayUseIndex: boolean): Row[] => {
    const { sql, parameters } = selectMatching(part, search, columns, mayUseIndex);
    // With a bare parameter for its limit, SQLite would compile the statement anew at each run.
    return db.all<Row>(`${sql} ORDER BY 1 DESC LIMIT :count + 0`, { ...parameters, count });
  };
  if (!search.shortcut?.isShort) return find(filter, limit, true);
  const edge = db.get<{ id: number }>(
    `SELECT id FROM log_entries WHERE id >= ? AND id < ? ORDER BY id DESC LIMIT 1 OFFSET ${SCANNED_FIRST}`,
    filter.from ?? 0,
    filter.before ?? Number.MAX_SAFE_INTEGER,
  )?.id;
  if (edge === undefined) return find(filter, limit, false);
  const rows = find({ ...filter, from: edge }, limit, false);
  if (rows.length === limit) return rows;
  // Where the scan found some, going on with it soon finds the rest.
  return [...rows, ...find({ ...filter, before: edge }, limit - rows.length, rows.length * 20 < limit)];
}

/** A row as one JSON text, which crosses from SQLite several times faster than as many columns. */
const asJson = (fields: Record<string, string>): string =>
  `json_object(${Object.entries(fields).map(([name, sql]) => `'${name}', ${sql}`)})`;

const SHARED_FIELDS = {
  id: 'e.id',
  kind: 'kind',
  outcome: 'outcome',
  exitCode: 'exit_code',
  durationMs: 'duration_ms',
  agentType: 'agent_type',
};
const lineJson = (preview: string): string => `${asJson({ ...SHARED_FIELDS, project: 'project', preview })} AS json`;
/** One character more than is shown, which tells a cut from an end. */
const START = `substr(command, 1, ${PREVIEW_LENGTH + 1})`;
const MATCH = `instr(${SEARCHED_TEXT}, :term0)`;
const LINE_JSON = lineJson(START);
const MATCH_JSON = lineJson(
  `iif(${MATCH} <= ${3 * PREVIEW_LEAD}, ${START}, '…' || substr(command, ${MATCH} - ${PREVIEW_LEAD}, ${PREVIEW_LENGTH}))`,
);

/** A page as one text, which leaves a worker faster than its objects would. `parseLines` reads it. */
export function linesAsText(db: Database, filter: LogFilter, limit: number): string {
  const hasTerms = filter.isLiteral ? filter.query : filter.query?.trim();
  const rows = findNewest<{ id: number; json: string }>(db, filter, hasTerms ? MATCH_JSON : LINE_JSON, limit);
  return `[${rows.map((row) => row.json)}]`;
}

export function parseLines(text: string): LogLine[] {
  const lines: LogLine[] = JSON.parse(text);
  for (const line of lines) line.preview = truncate(line.preview, PREVIEW_LENGTH);
  return lines;
}

const ENTRY = asJson({
  ...SHARED_FIELDS,
  command: 'command',
  description: 'description',
  tool: 'tool',
  agentId: 'agent_id',
  project: "nullif(project, '')",
  cwd: "nullif(cwd, '')",
  sessionId: "nullif(session_id, '')",
  permissionMode: 'permission_mode',
  verdict: 'verdict',
  answeredBy: 'answered_by',
  answer: 'answer',
  toolUseId: "iif(session_id = '', NULL, use_id)",
  stopReasons: "json(coalesce(cautions, '[]'))",
  prompt: '(SELECT text FROM prompts p WHERE p.session_id = e.session_id AND p.id = e.prompt_id)',
  output: '(SELECT output FROM log_outputs o WHERE o.id = e.id)',
} satisfies Record<keyof LogEntry, string>);

export function listEntries(db: Database, filter: LogFilter, limit: number): LogEntry[] {
  return findNewest<{ id: number; json: string }>(db, filter, `${ENTRY} AS json`, limit).map((row) =>
    JSON.parse(row.json),
  );
}

export interface EntryPage {
  entries: LogEntry[];
  /** The `before` of the next page, or null after the last. */
  next: number | null;
}

/** The same, but long commands are read singly and end the page early, so that it always fits in memory. */
export function readPage(db: Database, filter: LogFilter, limit: number): EntryPage {
  const columns = `iif(octet_length(command) > ${LONG_COMMAND_BYTES}, NULL, ${ENTRY}) AS json`;
  const rows = findNewest<{ id: number; json: string | null }>(db, filter, columns, limit);
  const entries: LogEntry[] = [];
  let length = 0;
  for (const { id, json } of rows) {
    const entry: LogEntry | undefined = json === null ? entryById(db, id) : JSON.parse(json);
    if (entry) entries.push(entry);
    length += entry?.command.length ?? 0;
    if (length > MAX_PAGE_LENGTH) return { entries, next: id };
  }
  return { entries, next: rows[limit - 1]?.id ?? null };
}

export function entryById(db: Database, id: number): LogEntry | undefined {
  return listEntries(db, { from: id, before: id + 1 }, 1)[0];
}

/** For links from elsewhere, which know a call by the client's id. */
export function entryOfCall(db: Database, useId: string, sessionId?: string): LogEntry | undefined {
  const row = db.get<{ id: number }>(
    `SELECT id FROM log_entries
     WHERE use_id = :useId AND session_id IN (SELECT id FROM sessions WHERE id = coalesce(:session, id))`,
    { useId, session: sessionId ?? null },
  );
  return row && entryById(db, row.id);
}

/** The latest sessions that have entries. */
export function loggedSessions(db: Database, project?: string): LogSession[] {
  return db.all(
    `SELECT id, project, started_at AS startedAt,
       (SELECT substr(text, 1, 80) FROM prompts WHERE session_id = s.id ORDER BY at LIMIT 1) AS firstPrompt
     FROM (SELECT * FROM sessions
           WHERE project = coalesce(?, project) AND EXISTS (SELECT 1 FROM log_entries WHERE session_id = sessions.id)
           ORDER BY started_at DESC LIMIT ${MAX_SESSIONS}) s`,
    project ?? null,
  );
}
