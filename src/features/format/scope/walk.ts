import { relative, sep } from 'node:path';
import { foldersUp } from '../../../lib/system/folders';

/** A folder or file that a tool meets on its way through a project. */
export interface Step {
  path: string;
  isFolder: boolean;
}

/** From just below `top` down to the file. */
export function stepsTo(file: string, top: string): Step[] {
  return foldersUp(file, top)
    .slice(0, -1)
    .reverse()
    .map((path) => ({ path, isFolder: path !== file }));
}

export const slashedFrom = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/');
