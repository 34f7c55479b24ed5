import type { Engine } from '../../core/engine';
import type { ShellVariables } from '../../lib/system/variables';
import type { Project } from '../../store/project';
import type { Listing } from '../../store/project-files';
import { surveyProject } from '../../store/project-files';
import { environmentsOf, toolEnvironments } from '../environment';
import { detectTools } from '../format';
import type { DetectedTool } from '../format/types';
import type { Detection } from './calls';

export function formattersOf(
  engine: Engine,
  project: Project,
  client: ShellVariables,
  survey: Listing[],
): Promise<DetectedTool[]> {
  return detectTools(survey, toolEnvironments(engine, project, client));
}

export async function detect(engine: Engine, project: Project, client: ShellVariables): Promise<Detection> {
  const survey = await surveyProject(project.root, engine.store.locations.home);
  return {
    tools: await formattersOf(engine, project, client, survey),
    sources: environmentsOf(engine, project, client, survey),
  };
}
