import { isLiteral } from '../../../lib/shell/marks';
import { parentOf } from '../../../lib/shell/paths';
import { findProject } from '../../../store/projects';
import { isBuiltIn } from '../catalog';
import type { Findings } from '../findings';
import { FolderLayout } from '../folder-layout';
import { matchPaths } from './paths';
import { ProtectedPaths } from './protected-paths';
import { Reach } from './reach';

/** The person's path rules start at the root of the work tree that the target lies in, wherever the session is. */
export async function findInOtherTree(
  layout: FolderLayout,
  { touch, path, start }: Reach,
  findings: Findings,
): Promise<void> {
  const { context, disk } = layout;
  // Removing a whole worktree leaves the repository's files as they are.
  const root = layout.workTreeOf(isLiteral(path) ? parentOf(path) : start);
  if (root === undefined || root === layout.root) return;
  const project = findProject(root, context.locations.home);
  const policy = context.policyOf(project);
  const isScratchClone = project.repository !== context.project.repository && layout.isScratch(root);
  if (policy.pathRules.length === 0 || isScratchClone) return;
  const there = new FolderLayout({ ...context, project, disk }, []);
  const guarded = new ProtectedPaths(there, policy.pathRules, touch.access === 'read');
  const matches = await matchPaths(there, guarded, new Reach(there, touch));
  findings.add(
    matches.filter(({ rule }) => !isBuiltIn(rule)),
    policy,
    () => there,
  );
}
