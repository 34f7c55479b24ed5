export interface Project {
  /** The work tree, with symlinks resolved. */
  root: string;
  /** The main work tree of the same repository. Rules and switches are kept under this. */
  repository: string;
  name: string;
}

export function projectName(root: string): string {
  return root.split(/[\\/]/).findLast((part) => part !== '') ?? root;
}
