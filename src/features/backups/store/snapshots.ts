import type { Database } from '../../../store/database';
import type { Locations } from '../../../store/locations';
import { isRunning } from '../../../store/processes';
import { excludedPaths, isHomeOrAbove } from '../coverage';
import { isWithin, rangeBelow } from '../paths';
import type { BackupSettings } from '../settings';
import type { CoverageStatus } from '../types';

export interface Snapshot {
  root: string;
  id: string;
  status: 'saving' | 'ready' | 'too-large';
  progress: number | null;
  pid: number;
  used_at: number;
}

export const readSnapshot = (db: Database, root: string): Snapshot | undefined =>
  db.get<Snapshot>('SELECT * FROM snapshots WHERE root = ?', root);

export function writeSnapshot(
  db: Database,
  root: string,
  status: Snapshot['status'],
  progress: number | null = null,
): void {
  db.run(
    `INSERT INTO snapshots VALUES (?, hex(randomblob(8)), ?, ?, ?, ?) ON CONFLICT DO UPDATE
     SET status = excluded.status, progress = excluded.progress, pid = excluded.pid, used_at = excluded.used_at`,
    ...[root, status, progress, process.pid, Date.now()],
  );
}

/** Why a project is never saved as a whole, if that is so. */
export function exemptionOf(root: string, settings: BackupSettings, locations: Locations): 'off' | 'home' | undefined {
  if (!settings.enabled || excludedPaths(settings, locations).some((path) => isWithin(root, path))) return 'off';
  return isHomeOrAbove(root, locations) ? 'home' : undefined;
}

export const statusOf = (snapshot: Snapshot | undefined): CoverageStatus =>
  !snapshot || (snapshot.status === 'saving' && !isRunning(snapshot.pid)) ? 'none' : snapshot.status;

export const snapshotsUnderWay = (db: Database): Snapshot[] =>
  db.all<Snapshot>('SELECT * FROM snapshots').filter((snapshot) => statusOf(snapshot) === 'saving');

/** Forgets what is known of the files below a folder. Every project that holds some of them is then saved anew. */
export function dropSnapshot(db: Database, folder: string): void {
  db.run('DELETE FROM entries WHERE folder >= ? AND folder < ?', ...rangeBelow(folder));
  db.run('DELETE FROM tracked_folders');
  for (const { root } of db.all<{ root: string }>('SELECT root FROM snapshots')) {
    if (isWithin(root, folder) || isWithin(folder, root)) db.run('DELETE FROM snapshots WHERE root = ?', root);
  }
}
