import { isLiteral, isResolved, spell } from '../../../lib/shell/marks';
import { baseName, childOf, isBelow, isWithin, parentOf } from '../../../lib/shell/paths';
import type { FolderLayout } from '../folder-layout';
import { isBuildOutput, isDependencies } from '../rules/names';
import type { Reach } from '../rules/reach';
import type { Match } from '../types';
import { ifKnown, type Repository, unknownState } from './repository';
import type { State } from './state';

const isTemporary = (name: string): boolean => /^\.?te?mp$/i.test(name) || isDependencies(name);

/** The work trees whose `.git` folder a recursive delete takes. With a `.git` file, the commits are elsewhere. */
async function repositoriesIn(layout: FolderLayout, reach: Reach): Promise<string[]> {
  const { path, start } = reach;
  const found = new Set<string>();
  const note = (folder: string): void => {
    const dotGit = childOf(folder, '.git');
    if (isBelow(folder, layout.root) && layout.disk.entry(dotGit)?.isDirectory() && reach.includes(dotGit))
      found.add(folder);
  };
  note(baseName(path) === '.git' ? parentOf(path) : start);
  if (!reach.isWide || (isLiteral(path) && layout.namesOf(start).some(isBuildOutput))) return [...found];
  const enters = (folder: string, name: string): boolean => {
    if (name === '.git') note(parentOf(folder));
    return name !== '.git' && !isBuildOutput(name);
  };
  await reach.search(enters, () => {});
  return [...found];
}

async function unpushedIn(repository: Repository): Promise<string[]> {
  // A new repository has no HEAD yet, and most have no stash.
  const first = (...range: string[]): Promise<string[]> =>
    repository.list('rev-list', '-n1', '--ignore-missing', ...range, '--');
  const found = await Promise.all([
    first('--branches', 'refs/stash', '--not', '--remotes'),
    // A clone of one tag has no remote branch.
    first('HEAD', '--not', '--remotes', '--tags'),
  ]);
  return found.flat();
}

/** The backups hold a nested repository's files, but not its commits. */
export async function matchNestedRepositories(
  layout: FolderLayout,
  reach: Reach,
  state: () => State,
): Promise<Match[]> {
  const { touch, path, start } = reach;
  const isDelete = touch.access === 'delete' && touch.how !== 'move' && touch.recursive;
  if (!isDelete || !isResolved(path) || !isWithin(start, layout.root) || layout.namesOf(start).some(isTemporary))
    return [];
  const matches: Match[] = [];
  for (const folder of await repositoriesIn(layout, reach)) {
    const unpushed = await ifKnown(async () => unpushedIn(state().repositoryAt(folder) ?? unknownState()));
    if (unpushed?.length === 0) continue;
    const loses = `commits in ${baseName(folder)} that ${unpushed ? 'no remote has' : 'may be on no remote'}`;
    matches.push({
      rule: 'discard-history',
      matched: touch.run.source,
      subject: spell(folder),
      path: spell(folder),
      loses,
    });
  }
  return matches;
}
