import { createQueue } from '../lib/async/queue';
import { Problem } from '../lib/text/problem';
import type { Config } from './config';
import type { Project } from './project';
import type { ProjectSection } from './project-section';

export function hasProjectSettings<Settings>(
  config: Config,
  section: ProjectSection<Settings>,
  project: Project,
): boolean {
  return project.repository in config.read(section).projects;
}

export function projectSettings<Settings>(
  config: Config,
  section: ProjectSection<Settings>,
  project: Project,
): Settings {
  return { ...section.projectDefaults, ...config.read(section).projects[project.repository] };
}

const inTurn = createQueue<Config>();

/** One at a time, because each update rewrites the entries of all projects. `changes` may be a function of the saved settings. */
export function updateProjectSettings<Settings>(
  config: Config,
  section: ProjectSection<Settings>,
  project: Project,
  changes: Partial<Settings> | ((current: Settings) => Partial<Settings>),
): Promise<void> {
  const folder = project.repository;
  return inTurn(config, async () => {
    const { values, problems } = config.inspect(section);
    const [problem] = problems;
    if (problem) throw new Problem(`${problem.en} Correct the file first.`, `${problem.zh}请先修正该文件。`);
    const changed = typeof changes === 'function' ? changes(projectSettings(config, section, project)) : changes;
    const projects = { ...values.projects, [folder]: { ...values.projects[folder], ...changed } };
    await config.update(section, { projects });
  });
}
