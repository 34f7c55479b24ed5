import { isRunning } from '../../../lib/system/processes';
import type { Database } from '../../../store/database';
import type { Locations } from '../../../store/locations';
import { isExcluded, isHomeOrAbove } from '../coverage';
import type { BackupSettings } from '../settings';
import type { CoverageStatus } from '../types';

export interface Snapshot {
  root: string;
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
  db.run('INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)', root, status, progress, process.pid, Date.now());
}

/** Why a project is never saved as a whole, if that is so. */
export function exemptionOf(root: string, settings: BackupSettings, locations: Locations): 'off' | 'home' | undefined {
  if (!settings.enabled || isExcluded(settings, locations)(root)) return 'off';
  return isHomeOrAbove(root, locations) ? 'home' : undefined;
}

export const statusOf = (snapshot: Snapshot | undefined): CoverageStatus =>
  !snapshot || (snapshot.status === 'saving' && !isRunning(snapshot.pid)) ? 'none' : snapshot.status;

export const snapshotsUnderWay = (db: Database): Snapshot[] =>
  db.all<Snapshot>('SELECT * FROM snapshots').filter((snapshot) => statusOf(snapshot) === 'saving');
