import { resolve, sep } from 'node:path';
import { withEngineChanging } from '../../../core/cli/with-engine';
import type { Engine } from '../../../core/engine';
import { expandHome } from '../../../lib/text/home-path';
import { runBackupJob } from '../client';
import { announced } from '../restored-files';
import { counted, printResult } from './output';

/** A slash at the end stays, since it says that a folder is meant. */
const wholePath = (path: string): string => resolve(path) + (path.endsWith('/') || path.endsWith(sep) ? sep : '');

async function recover(engine: Engine, direction: 'finish' | 'roll-back'): Promise<void> {
  const interrupted = await runBackupJob(engine, 'interrupted');
  if (interrupted.length === 0) console.log('No restore was cut short.');
  for (const { callId } of interrupted) {
    const result = await announced(engine, runBackupJob(engine, 'recover', callId, direction));
    printResult(result);
    if (direction === 'roll-back') console.log(`Rolled back ${counted(result.restored.length, 'path')}.`);
  }
}

export async function restore(
  id: number | undefined,
  { to, finish, rollBack }: { to?: string; finish?: true; rollBack?: true },
): Promise<void> {
  if ([id, finish, rollBack].filter(Boolean).length !== 1)
    throw new Error('Give one of: an id from "hooktray backups", --finish, --roll-back.');
  return withEngineChanging(async (engine) => {
    if (id === undefined) return recover(engine, finish ? 'finish' : 'roll-back');
    const destination = to && wholePath(expandHome(to, engine.store.locations.home));
    const result = await announced(engine, runBackupJob(engine, 'restore', id, destination));
    printResult(result);
    if (result.callId === null && result.failed.length === 0) console.log('It is like that already.');
  });
}
