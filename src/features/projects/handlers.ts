import { existsSync } from 'node:fs';
import { apiOf } from '../../core/api/handlers';
import type { Engine } from '../../core/engine';
import { Problem } from '../../lib/text/problem';
import type { Project } from '../../store/project';
import type { ProjectSection } from '../../store/project-section';
import { projectSettings, updateProjectSettings } from '../../store/project-settings';
import { forgetProject, knownProjects } from '../../store/projects';
import {
  lastClientEnvironment,
  previewOf,
  projectVariables,
  recentActivations,
  removeVariable,
  replaceVariable,
  setVariable,
} from '../environment';
import { environmentSection } from '../environment/settings';
import { recentRuns, standingFailures } from '../format';
import { formatSection, TOOL_NAMES } from '../format/settings';
import type { FormatRun } from '../format/types';
import { type ProjectState, projectsCalls } from './calls';
import { detect } from './detect';

const RUNS_SHOWN = 50;
const ACTIVATIONS_SHOWN = 10;

function projectAt(engine: Engine, root: string): Project {
  const project = knownProjects(engine.store.db).find((each) => each.root === root);
  if (!project) throw new Problem(`${root} is not in the list of projects.`, `${root} 不在项目列表中。`);
  return project;
}

/** A tool that was switched off, or a command that was changed, is no longer failing. */
function failuresOf({ store: { config, db } }: Engine, project: Project): FormatRun[] {
  const { enabled, off, commands } = projectSettings(config, formatSection, project);
  if (!enabled) return [];
  const switchedOff: string[] = off.map((id) => TOOL_NAMES[id]);
  const inUse = [...Object.values(TOOL_NAMES), ...commands.map(({ command }) => command)];
  return standingFailures(db, project.root).filter(({ tool }) => inUse.includes(tool) && !switchedOff.includes(tool));
}

function stateOf(engine: Engine, project: Project): ProjectState {
  const { config, db } = engine.store;
  const environment = projectSettings(config, environmentSection, project);
  const sources = environment.enabled ? (recentActivations(db, project.root, 1)[0]?.sources ?? []) : [];
  return {
    ...project,
    exists: existsSync(project.root),
    format: projectSettings(config, formatSection, project),
    environment,
    needsAttention:
      failuresOf(engine, project).length > 0 ||
      sources.some(({ id, problem }) => problem && !environment.off.includes(id)),
  };
}

async function setUsed<Id extends string>(
  engine: Engine,
  section: ProjectSection<{ off: Id[] }>,
  { root, id, isUsed }: { root: string; id: Id; isUsed: boolean },
): Promise<void> {
  await updateProjectSettings(engine.store.config, section, projectAt(engine, root), ({ off }) => {
    const others = off.filter((other) => other !== id);
    return { off: isUsed ? others : [...others, id] };
  });
  engine.changed('projects');
}

export const api = apiOf(projectsCalls, {
  'projects.list': (engine) => {
    const { config, db } = engine.store;
    const problems = [...config.inspect(formatSection).problems, ...config.inspect(environmentSection).problems];
    return { projects: knownProjects(db).map((project) => stateOf(engine, project)), problems: [...new Set(problems)] };
  },
  'projects.activity': (engine, { root }) => {
    const { db } = engine.store;
    const project = projectAt(engine, root);
    return {
      runs: recentRuns(db, root, RUNS_SHOWN),
      failures: failuresOf(engine, project),
      activations: recentActivations(db, root, ACTIVATIONS_SHOWN),
      variables: projectVariables(db, project.repository),
    };
  },
  'projects.detect': async (engine, { root }) => {
    const project = projectAt(engine, root);
    return detect(engine, project, await lastClientEnvironment(engine, project));
  },
  'projects.preview': async (engine, { root, folder = root }) => {
    const project = projectAt(engine, root);
    return previewOf(engine, project, await lastClientEnvironment(engine, project), folder);
  },
  'projects.setFormat': async (engine, { root, changes }) => {
    await updateProjectSettings(engine.store.config, formatSection, projectAt(engine, root), changes);
    engine.changed('projects');
  },
  'projects.setEnvironment': async (engine, { root, changes }) => {
    await updateProjectSettings(engine.store.config, environmentSection, projectAt(engine, root), changes);
    engine.changed('projects');
  },
  'projects.useTool': (engine, input) => setUsed(engine, formatSection, input),
  'projects.useSource': (engine, input) => setUsed(engine, environmentSection, input),
  'projects.setVariable': (engine, { root, replaces, ...variable }) => {
    const { db } = engine.store;
    const folder = projectAt(engine, root).repository;
    if (replaces === undefined) setVariable(db, folder, variable);
    else replaceVariable(db, folder, replaces, variable);
    engine.changed('projects');
  },
  'projects.removeVariable': (engine, { root, name }) => {
    removeVariable(engine.store.db, projectAt(engine, root).repository, name);
    engine.changed('projects');
  },
  'projects.forget': (engine, { root }) => {
    forgetProject(engine.store.db, root);
    engine.changed('app');
    engine.changed('projects');
  },
});
