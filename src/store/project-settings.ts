import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Project } from '../claude/project';
import { Problem } from '../text/problem';
import type { ProjectSection } from '../text/project-section';
import type { Config } from './config';
import { gitFolder, readLine } from './projects';

const isAt = (path: string, real: string): boolean => existsSync(path) && realpathSync.native(path) === real;

/**
 * The folder under which a project's switches and variables are kept. Any unpacked archive can claim to be a worktree
 * of a repository, so the repository must name it in turn.
 */
export function settingsFolder({ root, repository }: Project): string {
  if (root === repository) return root;
  const shared = existsSync(join(repository, '.git')) ? join(repository, '.git') : repository;
  const entry = gitFolder(root);
  const isListed =
    isAt(dirname(entry), join(shared, 'worktrees')) &&
    isAt(resolve(entry, readLine(join(entry, 'gitdir')) ?? ''), join(root, '.git'));
  return isListed ? repository : root;
}

export function hasProjectSettings<Settings>(
  config: Config,
  section: ProjectSection<Settings>,
  project: Project,
): boolean {
  return settingsFolder(project) in config.read(section).projects;
}

export function projectSettings<Settings>(
  config: Config,
  section: ProjectSection<Settings>,
  project: Project,
): Settings {
  return { ...section.projectDefaults, ...config.read(section).projects[settingsFolder(project)] };
}

let lastUpdate: Promise<void> = Promise.resolve();

/** One at a time, because each update rewrites the entries of all projects. */
export function updateProjectSettings<Settings>(
  config: Config,
  section: ProjectSection<Settings>,
  project: Project,
  changes: Partial<Settings>,
): Promise<void> {
  const folder = settingsFolder(project);
  const update = async (): Promise<void> => {
    const { values, problems } = config.inspect(section);
    const [problem] = problems;
    if (problem) throw new Problem(`${problem.en} Correct the file first.`, `${problem.zh}请先修正该文件。`);
    const projects = { ...values.projects, [folder]: { ...values.projects[folder], ...changes } };
    await config.update(section, { projects });
  };
  lastUpdate = lastUpdate.then(update, update);
  return lastUpdate;
}
