import type { Engine } from '../../core/engine';
import { programEnvironment, withFoldersFirst } from '../../lib/system/programs';
import { realPathOf } from '../../lib/system/real-path';
import type { ShellVariables, Variables } from '../../lib/system/variables';
import { Problem } from '../../lib/text/problem';
import type { Project } from '../../store/project';
import { type Listing, ownerOf } from '../../store/project-files';
import type { ProjectSection } from '../../store/project-section';
import { projectSettings } from '../../store/project-settings';
import { combine, describeSource, preview } from './activation';
import type { Surroundings } from './layer';
import { environmentSection } from './settings';
import { locateSources, sourcesIn } from './sources';
import type { Preview, UsedSource } from './types';
import { projectVariables } from './variables';

export function surroundingsOf({ store }: Engine, { root }: Project, client: ShellVariables): Surroundings {
  const { home } = store.locations;
  return { root, home, env: programEnvironment(client, home) };
}

/** Whether a real folder is part of the project, or of a repository inside it in which the feature is on too. */
export function belongsTo(
  { store }: Engine,
  project: Project,
  folder: string,
  feature: ProjectSection<{ enabled: boolean }>,
): boolean {
  const owner = ownerOf(folder, project, store.locations.home);
  return !!owner && (owner.repository === project.repository || projectSettings(store.config, feature, owner).enabled);
}

/** The real path of a folder whose environment the project's switch covers. */
export function environmentFolder(engine: Engine, project: Project, path: string): string | undefined {
  const folder = realPathOf(path);
  return folder && belongsTo(engine, project, folder, environmentSection) ? folder : undefined;
}

/**
 * Gives the environment in which a folder's formatter is found and run. The project's venv and Node come first whether
 * or not activation is on. `activated` is what mise, direnv and the person added to the session's PATH.
 */
export function toolEnvironments(
  engine: Engine,
  project: Project,
  client: ShellVariables,
  activated: (folder: string) => string[] = () => [],
): (folder: string) => Variables {
  const around = surroundingsOf(engine, project, client);
  const { off } = projectSettings(engine.store.config, environmentSection, project);
  const known = new Map<string, Variables>();
  return (folder) => {
    const env =
      known.get(folder) ??
      withFoldersFirst(around.env, [
        ...combine(locateSources(folder, around, off), [], around).pathFirst,
        ...activated(folder),
      ]);
    known.set(folder, env);
    return env;
  };
}

export function environmentsOf(
  engine: Engine,
  project: Project,
  client: ShellVariables,
  survey: Listing[],
): (UsedSource & { folder: string })[] {
  const around = surroundingsOf(engine, project, client);
  return survey.flatMap((listing) =>
    sourcesIn(listing, around).map((source) => ({ ...describeSource(source), folder: source.folder })),
  );
}

export function previewOf(engine: Engine, project: Project, client: ShellVariables, path: string): Promise<Preview> {
  const folder = environmentFolder(engine, project, path);
  if (!folder) throw new Problem(`${path} is not a folder of this project.`, `${path} 不是此项目中的文件夹。`);
  const around = surroundingsOf(engine, project, client);
  const { enabled, off } = projectSettings(engine.store.config, environmentSection, project);
  const own = projectVariables(engine.store.db, project.repository);
  return preview(folder, locateSources(folder, around, off), own, around, enabled);
}
