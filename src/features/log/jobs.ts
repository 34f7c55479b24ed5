import type { Database } from '../../store/database';
import type { Localized } from '../../text/localized';
import { activity } from './activity';
import { deleteTarget } from './deletion';
import { exportPart, exportToFile } from './export';
import { importHistory } from './import';
import { linesAsText, loggedSessions } from './query';
import { settleDeadSessions } from './silent-ends';
import type { LogFilter } from './types';
import { upkeep } from './upkeep';

/** Everything whose time depends on the size of the log. A live engine runs these in workers. */
export const JOBS = {
  list(db: Database, filter: LogFilter, limit: number): string {
    settleDeadSessions(db);
    return linesAsText(db, filter, limit);
  },
  sessions: loggedSessions,
  activity,
  exportPart,
  exportToFile,
  importHistory,
  deleteTarget,
  upkeep,
};

export type JobName = keyof typeof JOBS;
export type JobArguments<Name extends JobName> = (typeof JOBS)[Name] extends (
  db: Database,
  ...rest: infer Rest
) => unknown
  ? Rest
  : never;
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export interface JobRequest {
  id: number;
  name: JobName;
  input: unknown[];
}

export type JobReply = { id: number } & ({ value: unknown } | { problem: Localized } | { error: unknown });
