import type { Engine } from '../../core/engine';
import type { Project } from '../../store/project';
import { isProtected } from './judge';
import { callContextOf, policyOf } from './verdicts';

/** Whether the guard would stop a change to this file. A pause does not lift it: that is for the person's own calls. */
export function isProtectedFile(engine: Engine, project: Project, path: string): boolean {
  return isProtected(path, callContextOf(engine, project, project.root), policyOf(engine, project));
}
