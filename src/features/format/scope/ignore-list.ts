import { dirname, posix } from 'node:path';
import ignore from 'ignore';
import { isWithin } from '../../../lib/system/folders';
import { readConfigText } from '../../../store/project-files';
import { type Step, slashedFrom } from './walk';

/** True for a step that it ignores, false for one that it takes back with `!`, and undefined if it has no say. */
export type IgnoreList = (step: Step) => boolean | undefined;

/** A file in the form of .gitignore, whose patterns start at `base`. */
export function ignoreList(file: string, base: string = dirname(file)): IgnoreList {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(readConfigText(file));
  return ({ path, isFolder }) => {
    if (!isWithin(dirname(path), base)) return undefined;
    const name = slashedFrom(base, path);
    // The walk got here, so a stronger list has taken the parent back.
    if (name.includes('/') && rules.ignores(`${posix.dirname(name)}/`)) return undefined;
    const { ignored, unignored } = rules.test(isFolder ? `${name}/` : name);
    return ignored || unignored ? ignored : undefined;
  };
}
