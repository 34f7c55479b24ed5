import { resolve } from 'node:path';
import type { Project } from '../../claude/project';
import type { Config } from '../../store/config';
import type { Store } from '../../store/store';
import { expandHome } from '../../text/home-path';
import { isLogged, logSection } from './settings';

/** A fault in config.json brings the defaults back, which would record what was left out and delete what was kept. */
export const isPaused = (config: Config): boolean => config.inspect(logSection).problems.length > 0;

/** The settings, with each folder spelled as a project's is. */
export function settingsOf({ config, locations: { home } }: Store): typeof logSection.defaults {
  const settings = config.read(logSection);
  const excludedProjects = settings.excludedProjects.map((folder) => resolve(home, expandHome(folder, home)));
  return { ...settings, excludedProjects };
}

export function isRecorded(store: Store, project: Project): boolean {
  return !isPaused(store.config) && isLogged(settingsOf(store), project);
}
