import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { folded } from '../../../lib/system/folders';
import { expandHome } from '../../../lib/text/home-path';
import type { Database } from '../../../store/database';
import type { Project } from '../../../store/project';
import { projectName } from '../../../store/project';
import { findProject, knownProjects } from '../../../store/projects';
import type { Store } from '../../../store/store';
import { KINDS, type LogFilter, type LogOutcome, MAX_QUERY_LENGTH } from '../types';

export interface LogOptions {
  project?: string;
  session?: string;
  since?: string;
  until?: string;
  outcome?: LogOutcome;
  tool?: string;
  limit?: number;
  json?: true;
  jsonl?: true;
  csv?: true;
  output?: string;
  follow?: true;
  import?: string | true;
  delete?: true;
  yes?: true;
}

const UNIT_MS: Record<string, number> = { s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const DAYS_AGO = ['today', 'yesterday'];
const DATE = /^(\d{4}-\d\d-(\d\d))(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?(?:Z|[+-]\d\d:\d\d)?))?$/;

/** Local time unless it names a zone. A whole day stands for its start, or with `edge` 1 for its end. */
export function parseTime(text: string, edge: 0 | 1, now: Date = new Date()): number {
  const [, count, unit = ''] = /^(\d{1,6})([smhdw])$/.exec(text) ?? [];
  if (count !== undefined) return now.getTime() - Number(count) * (UNIT_MS[unit] as number);
  if (DAYS_AGO.includes(text)) {
    return new Date(now.getFullYear(), now.getMonth(), now.getDate() - DAYS_AGO.indexOf(text) + edge).getTime();
  }
  const [, date, day, clock] = DATE.exec(text) ?? [];
  const start = new Date(`${date}T00:00`);
  const isRealDay = start.getDate() === Number(day);
  const time = clock === undefined ? start.setDate(start.getDate() + edge) : Date.parse(`${date}T${clock}`);
  if (isRealDay && !Number.isNaN(time)) return time;
  throw new Error(`"${text}" is not a time. Write 2027-01-31, "2027-01-31 14:00", today, yesterday, 30m, 2h or 7d.`);
}

/** A project's folder may be gone by now, and a name is quicker to type. */
function projectRoot({ db, locations: { home } }: Store, text: string): string {
  // cmd.exe and Windows PowerShell leave `~` to the program, and turn the end of `"my app\"` into a quote.
  const folder = expandHome(process.platform === 'win32' ? text.replace(/"$/, '') : text, home);
  const { root } = findProject(folder, home);
  const known = knownProjects(db);
  if (known.some((project) => project.root === root) && existsSync(folder)) return root;
  const named = (spell: (name: string) => string): Project[] =>
    known.filter(({ root }) => spell(projectName(root)) === spell(text) || spell(root) === spell(resolve(folder)));
  const exact = named((name) => name);
  // A folder that is there is not taken for another that is spelled like it.
  const [only, ...others] = exact.length > 0 || existsSync(folder) ? exact : named(folded);
  if (others.length > 0) throw new Error(`Several projects are named "${text}". Give the folder.`);
  if (only && text !== '') return only.root;
  if (existsSync(folder)) return root;
  throw new Error(`There is no project or folder "${text}".`);
}

function sessionId(db: Database, start: string): string {
  const sql = "SELECT id FROM sessions WHERE :start <> '' AND instr(id, :start) = 1 ORDER BY id LIMIT 2";
  const [first, second] = db.all<{ id: string }>(sql, { start });
  if (!first) throw new Error(`No session's id starts with "${start}".`);
  if (second && first.id !== start) throw new Error(`Several sessions' ids start with "${start}". Give more of it.`);
  return first.id;
}

const TOOL_NAME = /^(?:bash|powershell|monitor|write|multiedit|notebookedit|mcp__.+)$/i;

function toolFilter(text = 'shell'): string | undefined {
  if (text === 'all') return undefined;
  if (text === 'Edit' || TOOL_NAME.test(text) || KINDS.some((kind) => kind === text)) return text;
  throw new Error(`The log has no tool "${text}". Choose ${KINDS.join(', ')}, all, or a name such as Bash.`);
}

export function toFilter(store: Store, query: string, options: LogOptions): LogFilter {
  if (query.length > MAX_QUERY_LENGTH) throw new Error(`The query is longer than ${MAX_QUERY_LENGTH} characters.`);
  const { project, session, since, until, outcome, tool } = options;
  return {
    query,
    outcome,
    tool: toolFilter(tool),
    project: project === undefined ? undefined : projectRoot(store, project),
    sessionId: session === undefined ? undefined : sessionId(store.db, session),
    from: since === undefined ? undefined : parseTime(since, 0),
    before: until === undefined ? undefined : parseTime(until, 1),
  };
}
