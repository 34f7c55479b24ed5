import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { withEngine } from '../../../core/cli/with-engine';
import { revealHidden } from '../../../lib/text/hidden-characters';
import { expandHome } from '../../../lib/text/home-path';
import type { Database } from '../../../store/database';
import { entryPages, exportToFile, FORMATS, toJson } from '../export';
import { follow } from '../follow';
import { isImportOffered } from '../import';
import type { LogEntry, LogFilter } from '../types';
import { settleDeadSessions } from '../unfinished';
import { entryCount, pipeLine, terminalLine } from './lines';
import { type LogOptions, toFilter } from './options';

const TERMINAL_LIMIT = 50;
const FOLLOW_LIMIT = 10;
const FOLLOW_INTERVAL_MS = 200;

interface Layout {
  head?: string;
  line(entry: LogEntry): string;
  separator?: string;
  foot?: string;
}

function layoutFor({ json, jsonl, csv, follow: isFollowing }: LogOptions): Layout {
  const { stdout } = process;
  if (jsonl || (json && isFollowing)) return FORMATS.jsonl;
  if (json) return { head: '[', line: (entry) => `\n${toJson(entry)}`, separator: ',', foot: '\n]\n' };
  if (!stdout.isTTY) return csv ? FORMATS.csv : { line: pipeLine };
  if (csv) return { head: FORMATS.csv.head.slice(1), line: (entry) => revealHidden(FORMATS.csv.line(entry)) };
  const hasColours = stdout.hasColors();
  return { line: (entry) => terminalLine(entry, hasColours) };
}

async function write(text = ''): Promise<void> {
  if (text !== '' && !process.stdout.write(text)) await once(process.stdout, 'drain');
}

async function printFollowing(db: Database, filter: LogFilter, layout: Layout, limit = FOLLOW_LIMIT): Promise<never> {
  const follower = follow(db, filter, limit);
  for (let entries = follower.latest; ; entries = follower.next()) {
    await write(entries.map(layout.line).join(''));
    await sleep(FOLLOW_INTERVAL_MS);
  }
}

/** Windows PowerShell's `>` recodes what a program prints, which breaks all that is not ASCII. */
export function saveLog(query: string, options: LogOptions, file: string): Promise<void> {
  if (!options.csv && !options.jsonl) throw new Error('--output needs --csv or --jsonl.');
  return withEngine(async ({ store, store: { db, locations } }) => {
    const filter = toFilter(store, query, options);
    settleDeadSessions(db);
    const count = await exportToFile(db, filter, options.csv ? 'csv' : 'jsonl', expandHome(file, locations.home));
    console.log(`Exported ${entryCount(count)}.`);
  });
}

export function printLog(query: string, options: LogOptions): Promise<void> {
  return withEngine(async ({ store }) => {
    const { db } = store;
    const filter = toFilter(store, query, options);
    const layout = layoutFor(options);
    settleDeadSessions(db);
    await write(layout.head);
    if (options.follow) return printFollowing(db, filter, layout, options.limit);

    const isForReading = process.stdout.isTTY && !options.json && !options.jsonl && !options.csv;
    const limit = options.limit ?? (isForReading ? TERMINAL_LIMIT : Infinity);
    const { separator = '' } = layout;
    let count = 0;
    for (const page of entryPages(db, filter, limit)) {
      await write((count > 0 ? separator : '') + page.map(layout.line).join(separator));
      count += page.length;
    }
    await write(layout.foot);

    if (!isForReading) return;
    if (count === 0 && limit > 0) console.error('No entries match.');
    if (count === limit && options.limit === undefined)
      console.error(`These are the newest ${limit}. Use -n for more.`);
    if (isImportOffered(db, store.locations)) console.error('Add your command-history.log with: hooktray log --import');
  });
}
