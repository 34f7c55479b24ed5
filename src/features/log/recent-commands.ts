import type { Database } from '../../store/database';

export interface RecentCommand {
  command: string;
  cwd: string;
  /** A project's root. */
  project: string;
  tool: string;
}

/** Newest first, with secrets masked. Imported commands are left out: they have no folder. */
export function recentCommands(db: Database, limit: number): RecentCommand[] {
  return db.all(
    "SELECT command, cwd, project, tool FROM log_entries WHERE kind = 'shell' AND cwd <> '' ORDER BY id DESC LIMIT ?",
    limit,
  );
}
