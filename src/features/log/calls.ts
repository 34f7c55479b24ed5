import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import { type LogSettings, logSection } from './settings';
import {
  type ActivityBar,
  EXPORT_FORMATS,
  type ExportPart,
  type ImportReport,
  type LogEntry,
  type LogLine,
  type LogSession,
  MAX_PAGE_SIZE,
  MAX_QUERY_LENGTH,
  OUTCOMES,
} from './types';

const text = z.optional(z.string());
const time = z.optional(z.int().check(z.minimum(-8.64e15), z.maximum(8.64e15)));
const format = z.enum(EXPORT_FORMATS);

/** Strict, because a misspelt field that was dropped would widen a deletion. */
const filter = z.strictObject({
  query: z.optional(z.string().check(z.maxLength(MAX_QUERY_LENGTH))),
  project: text,
  sessionId: text,
  from: time,
  before: time,
  outcome: z.optional(z.enum(OUTCOMES)),
  tool: text,
});

export interface LogStatus extends LogSettings {
  /** While these settings cannot be read. */
  isPaused: boolean;
  isEmpty: boolean;
  /** The shell hook's history, where there is one. */
  historyFile: string | null;
  /** Until it is imported or the offer is declined. */
  offersImport: boolean;
}

export const logCalls = {
  'log.list': call(z.object({ filter, limit: z.int().check(z.minimum(1), z.maximum(MAX_PAGE_SIZE)) })).returns<
    LogLine[]
  >(),
  'log.entry': call(
    z.union([z.object({ id: z.int() }), z.object({ toolUseId: z.string(), sessionId: text })]),
  ).returns<LogEntry | null>(),
  'log.activity': call(z.object({ filter })).returns<ActivityBar[]>(),
  'log.sessions': call(z.object({ project: text })).returns<LogSession[]>(),
  /** Returns the number of entries written. */
  'log.export': call(z.object({ filter, format, path: z.string() })).returns<number>(),
  /** For a browser, which may be on another machine and so saves the file itself. */
  'log.exportPart': call(z.object({ filter, format, isFirst: z.boolean() })).returns<ExportPart>(),
  /** Returns the number of entries deleted. */
  'log.delete': call(
    z.union([
      z.strictObject({ entries: filter }),
      z.strictObject({ whole: z.strictObject({ sessionId: text, project: text }) }),
    ]),
  ).returns<number>(),
  'log.import': call(noInput).returns<ImportReport>(),
  'log.declineImport': call(noInput).returns<void>(),
  'log.status': call(noInput).returns<LogStatus>(),
  'log.configure': call(z.partial(z.object(logSection.shape))).returns<void>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    log: typeof logCalls;
  }
}
