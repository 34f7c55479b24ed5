import { dirname, posix } from 'node:path';
import ignore from 'ignore';
import { isWithin } from '../../../lib/system/folders';
import { readConfigText } from '../../../store/project-files';
import { type Step, slashedFrom } from './walk';

/** True if the list ignores the file or folder, false if a `!` pattern includes it again, and otherwise undefined. */
export type IgnoreList = (step: Step) => boolean | undefined;

/** A file in the form of .gitignore, whose patterns start at `base`. */
export function ignoreList(file: string, base: string = dirname(file)): IgnoreList {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(readConfigText(file));
  return ({ path, isFolder }) => {
    if (!isWithin(dirname(path), base)) return undefined;
    const name = slashedFrom(base, path);
    // The parent folder was entered, so a list of higher priority has included it again.
    if (name.includes('/') && rules.ignores(`${posix.dirname(name)}/`)) return undefined;
    const { ignored, unignored } = rules.test(isFolder ? `${name}/` : name);
    return ignored || unignored ? ignored : undefined;
  };
}
