import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Database } from '../../store/database';
import type { Locations } from '../../store/locations';
import { readState, writeState } from '../../store/state';
import { messageOf, Problem } from '../../text/problem';
import { inBatches } from './batches';
import { addEntry, findEntry, MAX_COMMAND_LENGTH, maskedStart } from './entries';
import type { ImportReport } from './types';
import { IMPORTED_AT_KEY } from './upkeep';

const BATCH_SIZE = 500;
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

/** The shell hook cuts a command at its first quote, and leaves the backslash before it. */
function wasRecorded(db: Database, { at, command }: HistoryLine): boolean {
  const start = command.replace(/\\$/, '');
  const sql = "SELECT 1 FROM log_entries WHERE id BETWEEN ? AND ? AND +session_id <> '' AND instr(command, ?) = 1";
  return db.get(sql, at - SAME_CALL_MS, at + SAME_CALL_MS, start) !== undefined;
}

/** Adds the lines of a `[YYYY-MM-DD HH:MM:SS] command` file that the log does not have yet. The file stays. */
export async function importHistory(db: Database, file: string): Promise<ImportReport> {
  const report: ImportReport = { added: 0, known: 0, unreadable: 0, unreadableLines: [] };
  // A command may really run twice in one second. Its lines are told apart by their count.
  const repeats = new Map<string, number>();
  let previous = { at: 0, id: 0 };

  const add = (line: HistoryLine): void => {
    const key = createHash('sha256').update(`${line.stamp} ${line.command}`).digest('base64url').slice(0, 16);
    const repeat = (repeats.get(key) ?? 0) + 1;
    repeats.set(key, repeat);
    const useId = `${line.stamp} ${key} ${repeat}`;
    if (findEntry(db, '', useId) || wasRecorded(db, line)) {
      report.known++;
      return;
    }
    const at = line.at === previous.at ? previous.id + 1 : line.at;
    const origin = { sessionId: '', project: '', cwd: '', useId };
    const id = addEntry(db, { ...origin, at, kind: 'shell', tool: 'Bash', command: line.command }, 'unknown');
    previous = { at: line.at, id };
    report.added++;
  };

  const lines = createInterface({ input: createReadStream(file), crlfDelay: Infinity })[Symbol.asyncIterator]();
  let number = 0;
  await inBatches(async () => {
    const batch: HistoryLine[] = [];
    while (batch.length < BATCH_SIZE) {
      const { value: text, done } = await lines.next().catch((error: unknown) => {
        throw new Problem(`Cannot read ${file}: ${messageOf(error)}`, `无法读取 ${file}：${messageOf(error)}`);
      });
      if (done) break;
      number++;
      const line = parseHistoryLine(text);
      if (line) batch.push(line);
      else if (text.trim() !== '' && ++report.unreadable <= NAMED_LINES) report.unreadableLines.push(number);
    }
    db.transaction(() => {
      writeState(db, IMPORTED_AT_KEY, Date.now());
      batch.forEach(add);
    });
    return batch.length === BATCH_SIZE;
  });
  return report;
}
