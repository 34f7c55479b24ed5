import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { truncate } from '../../lib/text/excerpt';
import { messageOf, Problem } from '../../lib/text/problem';
import type { Database } from '../../store/database';
import { localTime } from './local-time';
import { readPage } from './query';
import type { ExportFormat, ExportPart, LogEntry, LogFilter } from './types';

const PAGE_SIZE = 500;
/** Excel holds 32,767 characters in a cell, and spills the rest into the rows below. */
const MAX_CELL_LENGTH = 32_000;

const FIELDS = [
  'command',
  'outcome',
  'exitCode',
  'durationMs',
  'tool',
  'description',
  'project',
  'cwd',
  'sessionId',
  'agentId',
  'agentType',
  'toolUseId',
  'prompt',
  'output',
  'permissionMode',
  'verdict',
  'answeredBy',
  'answer',
] as const satisfies readonly (keyof LogEntry)[];

const COLUMNS = ['startedAt', ...FIELDS, 'reasons'];

function valuesOf(entry: LogEntry): (string | number | null)[] {
  const reasons = entry.stopReasons.map(({ title }) => title.en).join('\n') || null;
  return [new Date(entry.id).toISOString(), ...FIELDS.map((field) => entry[field]), reasons];
}

/** JSON leaves these as they are, but terminals act on them and some readers end a line at them. */
const UNSAFE_IN_JSON = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

export function toJson(entry: LogEntry): string {
  const values = valuesOf(entry);
  const record: Record<string, unknown> = {};
  for (const [index, column] of COLUMNS.entries()) record[column] = values[index];
  return JSON.stringify(record).replace(
    UNSAFE_IN_JSON,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
/** Text that a spreadsheet would change: `007`, the commit `1234e56`, `1/2`, `true`. A plain count comes to no harm. */
const CONVERTED = /^(?!(?:0|[1-9]\d{0,10})$) ?(?:[$(.]?\d[\d.,:/ %)-]{0,400}(?:e[+-]?\d{1,9}|[ap]m)?|true|false) ?$/i;

/** An apostrophe in front keeps a cell from being run or converted. */
function csvCell(value: string | number | null): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = FORMULA.test(value) || CONVERTED.test(value) ? `'${value}` : value;
  return `"${truncate(text, MAX_CELL_LENGTH).replaceAll('"', '""')}"`;
}

export const FORMATS: Record<ExportFormat, { head: string; line(entry: LogEntry): string }> = {
  jsonl: { head: '', line: (entry) => `${toJson(entry)}\n` },
  // Without the byte order mark, Excel reads UTF-8 as the system's old code page.
  csv: {
    head: `\uFEFF${COLUMNS.join(',')},localTime\r\n`,
    // A spreadsheet takes ISO 8601 with a zone for text, and only the last column for a date.
    line: (entry) => `${valuesOf(entry).map(csvCell).join(',')},${localTime(entry.id)}\r\n`,
  },
};

/** Newest first, a page at a time, and with no read left open while the consumer is slow. */
export function* entryPages(db: Database, filter: LogFilter, limit: number = Infinity): Generator<LogEntry[]> {
  for (let { before } = filter, left = limit; left > 0; ) {
    const { entries, next } = readPage(db, { ...filter, before }, Math.min(left, PAGE_SIZE));
    if (entries.length > 0) yield entries;
    if (next === null) return;
    [before, left] = [next, left - entries.length];
  }
}

export function exportPart(db: Database, filter: LogFilter, format: ExportFormat, isFirst: boolean): ExportPart {
  const { head, line } = FORMATS[format];
  const { entries, next } = readPage(db, filter, PAGE_SIZE);
  return { text: (isFirst ? head : '') + entries.map(line).join(''), count: entries.length, next };
}

/** Returns the number of entries written. */
export async function exportToFile(
  db: Database,
  filter: LogFilter,
  format: ExportFormat,
  file: string,
): Promise<number> {
  const { head, line } = FORMATS[format];
  let count = 0;
  function* parts(): Generator<string> {
    yield head;
    for (const page of entryPages(db, filter)) {
      count += page.length;
      yield page.map(line).join('');
    }
  }
  await pipeline(parts, createWriteStream(file, { mode: 0o600 })).catch((error: unknown) => {
    throw new Problem(`Cannot write ${file}: ${messageOf(error)}`, `无法写入 ${file}：${messageOf(error)}`);
  });
  return count;
}
