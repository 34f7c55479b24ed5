export interface Project {
  /** The work tree, with symlinks resolved. */
  root: string;
  /** The main work tree of the same repository. Rules and switches are kept under this. */
  repository: string;
  /** For showing. A worktree's has its repository's in front. */
  name: string;
}

export function projectName(root: string): string {
  return root.split(/[\\/]/).findLast((part) => part !== '') ?? root;
}

/** A worktree goes by its repository first: "shop › fix-cart". */
export const projectLabel = (root: string, repository: string): string =>
  root === repository ? projectName(root) : `${projectName(repository)} › ${projectName(root)}`;
