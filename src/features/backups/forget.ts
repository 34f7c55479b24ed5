import type { Engine } from '../../core/engine';
import { runBackupJob } from './client';
import { backupsSection } from './settings';

/** The exclusion comes first, so that no hook saves the path again in between. */
export async function forgetPath(engine: Engine, path: string, shouldExclude: boolean): Promise<number> {
  const { config } = engine.store;
  if (shouldExclude)
    await config.update(backupsSection, { exclude: [...new Set([...config.read(backupsSection).exclude, path])] });
  return runBackupJob(engine, 'forget', path);
}
