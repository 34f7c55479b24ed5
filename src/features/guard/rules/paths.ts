import { isEverything, isLiteral, isResolved, spell } from '../../../lib/shell/marks';
import { baseName } from '../../../lib/shell/paths';
import { matchesText, mayMatchBelow } from '../../../lib/shell/wildcard';
import type { FolderLayout } from '../folder-layout';
import type { Match } from '../types';
import { isBuildOutput, isDependencies, TYPICAL_SECRETS } from './names';
import { isMildMode, isTightening, type ProtectedPaths, segmentsOf } from './protected-paths';
import { MAX_SEARCHED_ENTRIES, type Reach } from './reach';

/** Whether the built-in rules that go by a file's name are worth a search of the disk. */
function mayFindSecrets({ path, touch, isDeep }: Reach): boolean {
  if (!isResolved(path) || touch.how === 'permissions' || touch.how === 'create') return false;
  if (!isDeep) return true;
  const name = baseName(path);
  // A search or a copy of a whole folder is everyday work, and so is renaming one.
  if (touch.access === 'read' || touch.how === 'move') {
    if (isLiteral(path) || isEverything(name)) return false;
  } else if (touch.recursive) return !isBuildOutput(name);
  return TYPICAL_SECRETS.some((secret) => matchesText(name, secret));
}

/** The rules that protect any path that a file access can reach. */
export async function matchPaths(layout: FolderLayout, guarded: ProtectedPaths, reach: Reach): Promise<Match[]> {
  const { touch } = reach;
  const { disk } = layout;
  const matches: Match[] = [];
  const matched = touch.run.source;
  const isUncertain = !isResolved(reach.path);
  const judge = (path: string, builtIns: boolean, isUncertain?: boolean): void => {
    const builtIn = builtIns ? guarded.builtInRule(path, touch) : undefined;
    const rules = guarded.ownRules(path);
    if (builtIn && !(builtIn === 'credentials' && isTightening(touch))) rules.push(builtIn);
    const changesFiles = touch.access !== 'read';
    for (const rule of rules)
      matches.push({
        rule,
        matched,
        subject: spell(path),
        path: spell(path),
        isUncertain,
        isMild: rule === 'git-folder' && isMildMode(touch),
        changesFiles,
      });
  };

  const isFolder = disk.isFolder(reach.path);
  if ((touch.mayBeFolder && isFolder) || (touch.how === 'create' && disk.exists(reach.path))) return [];
  // The file inside a destination that turns out to be a file itself.
  if (disk.entry(reach.path.slice(0, reach.path.lastIndexOf('/')))?.isFile()) return [];
  for (const path of reach.spellings) judge(path, true);
  if (!reach.isWide) return matches;

  for (const path of guarded.fixed) {
    if (reach.includes(path) && disk.exists(path)) judge(path, !isUncertain, isUncertain);
  }
  // A pattern may match inside a protected folder without matching the folder.
  const wanted = guarded.patterns.filter(
    ({ path }) => path === undefined || (!isLiteral(reach.path) && disk.isFolder(path)),
  );
  const mayHoldOwn = (folder: string): boolean =>
    wanted.some(({ segments, isAnywhere }) => isAnywhere || mayMatchBelow(segments, segmentsOf(folder)));
  const isDisposable = (): boolean => layout.isScratch(reach.start) || layout.namesOf(reach.start).some(isBuildOutput);
  const findsSecrets = mayFindSecrets(reach) && !(reach.isDeep && isDisposable());
  const enters = (folder: string, name: string): boolean => {
    if (!reach.isDeep) return true;
    if (isDependencies(name) || name === '.git') return false;
    return (findsSecrets && !isBuildOutput(name)) || mayHoldOwn(folder);
  };
  if (reach.isDeep && isDependencies(baseName(reach.start))) return matches;
  if (!findsSecrets && !mayHoldOwn(reach.start)) return matches;
  const isComplete = await reach.search(enters, (found) => {
    const builtIns = findsSecrets && !(reach.isDeep && layout.namesOf(found).slice(0, -1).some(isBuildOutput));
    for (const path of reach.spellingsOf(found)) judge(path, builtIns, isUncertain);
  });
  if (!isComplete) {
    const subject = `more than ${MAX_SEARCHED_ENTRIES.toLocaleString('en')} files to search in ${reach.start}`;
    matches.push({ rule: 'unreadable', matched, subject });
  }
  return matches;
}
