import type { Engine } from '../../../core/engine';
import { runBackupJob } from '../client';
import { hasVault } from '../store/vault-file';
import type { ChangeTotals } from './types';

/** What Review counts for each session, zeros included. Only a session that has changed since is counted again. */
export async function changeTotalsOf(engine: Engine, sessionIds: string[]): Promise<Map<string, ChangeTotals>> {
  if (sessionIds.length > 0 && hasVault(engine.store.locations.data))
    return runBackupJob(engine, 'changeTotals', sessionIds);
  return new Map(sessionIds.map((id) => [id, { files: 0, added: 0, removed: 0 }]));
}
