import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { messageOf, Problem } from '../../lib/text/problem';
import { maskedStart } from '../../lib/text/secrets';
import type { Database } from '../../store/database';
import type { Locations } from '../../store/locations';
import { readState, writeState } from '../../store/state';
import { pacedWriter } from './batches';
import { addEntry, MAX_COMMAND_LENGTH } from './entries';
import type { ImportReport } from './types';
import { IMPORTED_AT_KEY } from './upkeep';

const BATCH_SIZE = 1_000;
/** Ends its batch, which would otherwise keep hooks waiting. */
const LONG_LINE = 16_000;
const NAMED_LINES = 10;
/** The shell hook and Hooktray note the same command within this time of each other. */
const SAME_CALL_MS = 2_000;

const LINE = /^\uFEFF?\[(\d{4}-\d\d-(\d\d) (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)\] (.*\S.*)$/s;

/** The shell hook names the folder itself, whatever CLAUDE_CONFIG_DIR says, unless someone adapted it. */
export function findHistoryFile({ home, claude }: Locations): string | undefined {
  return [join(home, '.claude'), claude].map((folder) => join(folder, 'command-history.log')).find(existsSync);
}

const DECLINED_KEY = 'log.importDeclined';

/** The offer stands until it is taken or declined. */
export function isImportOffered(db: Database, locations: Locations): boolean {
  return !readState(db, IMPORTED_AT_KEY) && !readState(db, DECLINED_KEY) && findHistoryFile(locations) !== undefined;
}

export function declineImport(db: Database): void {
  writeState(db, DECLINED_KEY, true);
}

export function requireHistoryFile(locations: Locations): string {
  const file = findHistoryFile(locations);
  if (file !== undefined) return file;
  throw new Problem(
    'There is no ~/.claude/command-history.log to import.',
    '没有可导入的 ~/.claude/command-history.log。',
  );
}

interface HistoryLine {
  /** As written, so that a second import in another time zone still knows the line. */
  stamp: string;
  at: number;
  command: string;
}

export function parseHistoryLine(line: string): HistoryLine | undefined {
  const [, stamp, day, command] = LINE.exec(line) ?? [];
  // The replacement character marks bytes that were not UTF-8.
  if (stamp === undefined || command === undefined || command.includes('\uFFFD')) return undefined;
  const time = new Date(stamp.replace(' ', 'T'));
  if (time.getDate() !== Number(day) || time.getTime() < 0) return undefined;
  return { stamp, at: time.getTime(), command: maskedStart(command, MAX_COMMAND_LENGTH) };
}

/** `useId` is the same in every import of the line. */
type NamedLine = HistoryLine & { useId: string };

/** Those that were neither imported before nor recorded by Hooktray itself. */
function newLines(db: Database, lines: NamedLine[]): NamedLine[] {
  // The shell hook cuts a command at its first quote, and leaves the backslash before it.
  const sought = JSON.stringify(lines.map(({ useId, at, command }) => [useId, at, command.replace(/\\$/, '')]));
  const rows = db.all<{ key: number }>(
    `SELECT key FROM json_each(?)
     WHERE EXISTS (SELECT 1 FROM log_entries WHERE session_id = '' AND use_id = value ->> 0)
       OR EXISTS (SELECT 1 FROM log_entries e
                  WHERE e.id BETWEEN (value ->> 1) - ${SAME_CALL_MS} AND (value ->> 1) + ${SAME_CALL_MS}
                    AND +session_id <> '' AND instr(command, value ->> 2) = 1)`,
    sought,
  );
  const known = new Set(rows.map(({ key }) => key));
  return lines.filter((_, index) => !known.has(index));
}

/** Windows PowerShell's `>>` writes UTF-16, and marks it. */
async function encodingOf(file: string): Promise<BufferEncoding> {
  const mark = await buffer(createReadStream(file, { end: 1 }));
  return mark.toString('hex') === 'fffe' ? 'utf16le' : 'utf8';
}

async function* readLines(file: string): AsyncGenerator<string> {
  try {
    const encoding = (await stat(file)).isFile() ? await encodingOf(file) : 'utf8';
    yield* createInterface({ input: createReadStream(file, { encoding }), crlfDelay: Infinity });
  } catch (error) {
    throw new Problem(`Cannot read ${file}: ${messageOf(error)}`, `无法读取 ${file}：${messageOf(error)}`);
  }
}

/** Adds the lines of a `[YYYY-MM-DD HH:MM:SS] command` file that the log does not have yet. The file stays. */
export async function importHistory(db: Database, file: string): Promise<ImportReport> {
  const report: ImportReport = { added: 0, known: 0, unreadable: 0, unreadableLines: [] };
  // A command may really run twice in one second. Its lines are told apart by their count.
  const repeats = new Map<string, number>();
  const named = (line: HistoryLine): NamedLine => {
    const key = createHash('sha256').update(`${line.stamp} ${line.command}`).digest('base64url').slice(0, 16);
    const repeat = (repeats.get(key) ?? 0) + 1;
    repeats.set(key, repeat);
    return { ...line, useId: `${line.stamp} ${key} ${repeat}` };
  };

  let previous = { at: 0, id: 0 };
  const add = (lines: NamedLine[]): void => {
    writeState(db, IMPORTED_AT_KEY, Date.now());
    const fresh = newLines(db, lines);
    for (const { at, command, useId } of fresh) {
      const start = at === previous.at ? previous.id + 1 : at;
      const entry = {
        at: start,
        kind: 'shell',
        tool: 'Bash',
        command,
        useId,
        sessionId: '',
        project: '',
        cwd: '',
      } as const;
      previous = { at, id: addEntry(db, entry, 'unknown') };
    }
    report.added += fresh.length;
    report.known += lines.length - fresh.length;
  };

  const paced = pacedWriter();
  const batch: NamedLine[] = [];
  const write = (): Promise<void> => paced(() => db.transaction(() => add(batch.splice(0))));
  let number = 0;
  for await (const text of readLines(file)) {
    number++;
    const line = parseHistoryLine(text);
    if (line) batch.push(named(line));
    else if (text.trim() !== '' && ++report.unreadable <= NAMED_LINES) report.unreadableLines.push(number);
    if (batch.length === BATCH_SIZE || text.length > LONG_LINE) await write();
  }
  await write();
  return report;
}
