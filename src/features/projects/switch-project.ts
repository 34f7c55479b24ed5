import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { withEngineChanging } from '../../core/cli/with-engine';
import type { Engine } from '../../core/engine';
import { revealHidden } from '../../lib/text/hidden-characters';
import type { Project } from '../../store/project';
import { surveyProject } from '../../store/project-files';
import { projectSettings, updateProjectSettings } from '../../store/project-settings';
import { findProject, rememberProject } from '../../store/projects';
import { environmentFolder, ownEnvironment, previewOf } from '../environment';
import { environmentSection, SOURCE_NAMES } from '../environment/settings';
import { type FormatSettings, formatSection, LINTERS, TOOL_NAMES } from '../format/settings';
import { formattersOf } from './detect';

export type Switchable = 'format' | 'env';
export type SwitchOptions = Partial<Pick<FormatSettings, 'timing' | 'lintFixes'>>;

async function describeFormatting(engine: Engine, project: Project): Promise<string[]> {
  const { timing, lintFixes, off, commands } = projectSettings(engine.store.config, formatSection, project);
  const tools = await formattersOf(
    engine,
    project,
    ownEnvironment(),
    await surveyProject(project.root, engine.store.locations.home),
  );
  const lines = [
    ...commands.map(({ glob, command }) => `  ${glob}: ${command}`),
    ...tools
      .filter(({ id }) => !off.includes(id) && (lintFixes || !LINTERS.includes(id)))
      .map(
        ({ id, because, program }) =>
          `  ${TOOL_NAMES[id]} (${relative(project.root, because[0] ?? '')}): ${program ?? 'not installed'}`,
      ),
  ];
  return [
    `Formatting is on for ${project.repository}, ${timing === 'edit' ? 'after each edit' : 'when the turn ends'}.`,
    ...(lines.length > 0
      ? lines
      : ['  No formatter was found yet. Add its configuration, or your own command in the Projects view.']),
  ];
}

async function describeEnvironment(engine: Engine, project: Project, path: string): Promise<string[]> {
  const { sources, programs } = await previewOf(
    engine,
    project,
    ownEnvironment(),
    environmentFolder(engine, project, path) ?? project.root,
  );
  return [
    `The environment is on for ${project.repository}, from the next session.`,
    ...sources.map(
      ({ id, because, location, problem }) =>
        `  ${SOURCE_NAMES[id]} (${relative(project.root, because)}): ${problem?.en ?? location ?? 'nothing to change'}`,
    ),
    ...(sources.length > 0 ? [] : ['  No environment was found in this folder yet.']),
    ...programs.map(
      ({ name, path: found, version }) => `  ${name} → ${found ?? 'not found'}${version ? ` (${version})` : ''}`,
    ),
  ];
}

export function switchProject(
  feature: Switchable,
  folder: string,
  enabled: boolean,
  options: SwitchOptions,
): Promise<void> {
  return withEngineChanging(async (engine) => {
    const { config, locations } = engine.store;
    const path = resolve(folder);
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder at ${path}.`);
    if (feature === 'env' && Object.keys(options).length > 0)
      throw new Error('--timing and --lint-fixes belong to "enable format".');
    const project = findProject(path, locations.home);
    if (feature === 'format') await updateProjectSettings(config, formatSection, project, { enabled, ...options });
    else await updateProjectSettings(config, environmentSection, project, { enabled });
    rememberProject(engine.store.db, project, Date.now());

    const describe = feature === 'format' ? describeFormatting : describeEnvironment;
    const off = `${feature === 'format' ? 'Formatting' : 'The environment'} is off for ${project.repository}.`;
    for (const line of enabled ? await describe(engine, project, path) : [off]) console.log(revealHidden(line));
  });
}
