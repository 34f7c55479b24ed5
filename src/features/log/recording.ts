import { type BigIntStats, existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandHome } from '../../lib/text/home-path';
import type { Config } from '../../store/config';
import type { Project } from '../../store/project';
import { findProject } from '../../store/projects';
import type { Store } from '../../store/store';
import { isLogged, type LogSettings, logSection } from './settings';

/** A fault in config.json brings the defaults back, which would record what was left out and delete what was kept. */
export const isPaused = (config: Config): boolean => config.inspect(logSection).problems.length > 0;

const statsOf = (folder: string): BigIntStats | undefined =>
  existsSync(folder) ? statSync(folder, { bigint: true, throwIfNoEntry: false }) : undefined;

/** A real path does not tell on a second mount, nor where Linux ignores letter case, as on WSL's Windows drives. */
export function isSameFolder(one: string, other: string): boolean {
  const [a, b] = [statsOf(one), statsOf(other)];
  // Some network drives give every folder the number 0.
  return a !== undefined && a.ino !== 0n && a.ino === b?.ino && a.dev === b.dev;
}

/** The settings, with each left-out folder spelled as these projects spell it, or else as a new one would. */
export function settingsOf({ config, locations: { home } }: Store, projects: Project[]): LogSettings {
  const settings = config.read(logSection);
  const spellings = (written: string): string[] => {
    const folder = resolve(home, expandHome(written, home));
    if (!existsSync(folder)) return [folder];
    const { repository } = findProject(folder, home);
    return [repository, ...projects.map((project) => project.repository).filter((it) => isSameFolder(it, repository))];
  };
  return { ...settings, excludedProjects: [...new Set(settings.excludedProjects.flatMap(spellings))] };
}

export function isRecorded(store: Store, project: Project): boolean {
  return !isPaused(store.config) && isLogged(settingsOf(store, [project]), project);
}
