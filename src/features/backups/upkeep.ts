import { statSync } from 'node:fs';
import type { Engine } from '../../core/engine';
import { liveSessionIds } from '../../core/sessions';
import { entryFile } from '../../store/locations';
import { readState, writeState } from '../../store/state';
import type { LiveSessions } from './cleaning';
import { backupsSection } from './settings';
import { MB } from './sizes';
import { vaultFile } from './store/vault-file';

const CLEANED_AT = 'backups.cleanedAt';
const CLEAN_EVERY_MS = 6 * 3_600_000;
const CLEAN_WHEN_FULL_EVERY_MS = 5 * 60_000;

/** `roots[i]` is the project of `ids[i]`. */
export function liveSessions({ store: { db } }: Engine): LiveSessions {
  const ids = liveSessionIds(db);
  const roots = ids.map(
    (id) => db.get<{ project: string }>('SELECT project FROM sessions WHERE id = ?', id)?.project ?? '',
  );
  return { ids, roots };
}

/** In a process of its own, which outlives the hook. */
export async function startTask(
  { store: { locations } }: Engine,
  ...task: ['snapshot', root: string] | ['clean']
): Promise<void> {
  const { spawn } = await import('node:child_process');
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' };
  const words = [entryFile('backups-task'), JSON.stringify(locations), ...task];
  spawn(process.execPath, words, { cwd: locations.data, env, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => {})
    .unref();
}

export async function cleanIfDue(engine: Engine): Promise<void> {
  const { db, config, locations } = engine.store;
  const size = statSync(vaultFile(locations.data), { throwIfNoEntry: false })?.size;
  if (size === undefined) return;
  const last = readState<number>(db, CLEANED_AT);
  const isFull = size > config.read(backupsSection).maxTotalMb * MB;
  const isDue =
    last === undefined ? isFull : Math.abs(Date.now() - last) > (isFull ? CLEAN_WHEN_FULL_EVERY_MS : CLEAN_EVERY_MS);
  if (isDue || last === undefined) writeState(db, CLEANED_AT, Date.now());
  if (isDue) await startTask(engine, 'clean');
}
