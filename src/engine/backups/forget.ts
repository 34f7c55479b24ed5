import { backupsSection } from '../../features/backups/settings';
import type { Engine } from '../engine';
import { backups } from './client';

/** The exclusion comes first, so that no hook saves the path again in between. */
export async function forgetPath(engine: Engine, path: string, shouldExclude: boolean): Promise<number> {
  const { config } = engine.store;
  if (shouldExclude)
    await config.update(backupsSection, { exclude: [...new Set([...config.read(backupsSection).exclude, path])] });
  return backups(engine, 'forget', path);
}
