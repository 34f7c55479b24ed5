import { projectName } from '../../src/store/project';
import { useQuery } from '../bridge/use-query';

/** Names a project by its root. A worktree's name has its repository's in front. */
export function useProjectName(): (root: string) => string {
  const { data } = useQuery('app.projects');
  return (root) => data?.find((project) => project.root === root)?.name ?? projectName(root);
}
