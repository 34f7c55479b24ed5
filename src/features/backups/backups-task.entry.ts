// Work that no hook should wait for: `backups-task.cjs LOCATIONS snapshot ROOT` or `backups-task.cjs LOCATIONS clean`.
import { existsSync } from 'node:fs';
import { Engine } from '../../core/engine';
import type { Locations } from '../../store/locations';
import { backups } from './client';
import { liveSessions } from './upkeep';

async function run(engine: Engine, task: string, root: string): Promise<void> {
  try {
    if (task === 'clean') await backups(engine, 'clean', liveSessions(engine));
    else await backups(engine, 'prepare', root, true);
  } catch (error) {
    if (existsSync(engine.store.locations.data))
      (await import('../../core/faults')).reportFault(engine, `backups ${task}`, error);
  }
  await engine.close();
}

const [where = '', task = '', root = ''] = process.argv.slice(2);
const locations = JSON.parse(where) as Locations;
// A data folder that was deleted meanwhile is not made again.
if (existsSync(locations.data)) run(new Engine(locations, 'once'), task, root);
