import { DEEP, isEverything, isLiteral, isUnknown, literalText, SOME, spell } from '../../../lib/shell/marks';
import { baseName, isBelow, isWithin, parentOf } from '../../../lib/shell/paths';
import type { Touch } from '../../../lib/shell/types';
import { matchesSegments } from '../../../lib/shell/wildcard';
import type { BuiltInId } from '../catalog';
import type { FolderLayout } from '../folder-layout';
import type { Match } from '../types';
import {
  DISK_DEVICE,
  GLOBAL_PACKAGES,
  HOME_CACHE,
  isBuildOutput,
  isDependencies,
  SYSTEM_CONTENT,
  SYSTEM_FOLDER,
} from './names';
import { isMildMode, segmentsOf } from './protected-paths';
import { Reach } from './reach';

/** `x/*` empties x, which comes to the same as deleting it. */
function emptied(path: string): string {
  let folder = path;
  while (isEverything(baseName(folder))) folder = parentOf(folder);
  return folder;
}

function isVital(layout: FolderLayout, path: string): boolean {
  if (isLiteral(path) && SYSTEM_FOLDER.test(path)) return true;
  const pattern = segmentsOf(path);
  if (pattern.includes(DEEP) || path.includes(SOME)) return false;
  return [layout.home, layout.root, layout.repository].some((kept) =>
    matchesSegments([...pattern, DEEP], segmentsOf(kept)),
  );
}

/** Folders of the project that would be gone for good. */
async function unsavedFolders(layout: FolderLayout, reach: Reach): Promise<string[]> {
  const { disk, context } = layout;
  const name = baseName(reach.path);
  const folders: string[] = [];
  if (isLiteral(reach.path)) folders.push(reach.path);
  else if (isEverything(name) || name === SOME) folders.push(reach.start);
  else if (!reach.path.includes(DEEP)) {
    await new Reach(layout, { ...reach.touch, recursive: false }).search(
      () => true,
      (path) => folders.push(path),
    );
  }
  const unsaved: string[] = [];
  for (const folder of folders) {
    // Whether a nested repository's commits are safe is for its remotes to say.
    if (baseName(folder) === '.git' && !context.ignoresState) continue;
    if (
      !isBelow(folder, layout.root) ||
      !disk.entry(folder)?.isDirectory() ||
      layout.namesOf(folder).some(isBuildOutput)
    )
      continue;
    if (
      !context.isBackedUp(context.project.root + folder.slice(layout.root.length)) &&
      (await disk.list(folder)).length > 0
    )
      unsaved.push(folder);
  }
  return unsaved;
}

const DISK_VARIABLE = /\bof="?\$\{?\w{0,20}(?:disk|dev|drive|usb)/i;

export const isRecursive = ({ recursive, path }: Touch): boolean => recursive === true || path.includes(DEEP);

/** The rules about how much is destroyed, whatever the files are. */
export async function matchDestruction(layout: FolderLayout, reach: Reach): Promise<Match[]> {
  const { touch, path } = reach;
  const matched = touch.run.source;
  const match = (rule: BuiltInId, subject = spell(path)): Match[] => [
    { rule, matched, subject, path: spell(path), changesFiles: rule !== 'disks' },
  ];
  // An exception for `chown -R me ~` must not let `rm -rf ~` through.
  const action = `${touch.run.program} ${spell(path)}`;
  if (touch.access === 'read') return [];
  if (touch.how !== 'permissions' && reach.spellings.some((spelling) => DISK_DEVICE.test(spelling)))
    return match('disks', action);
  if (touch.run.program === 'dd' && isUnknown(path[0] ?? '') && DISK_VARIABLE.test(matched))
    return [{ rule: 'disks', matched, subject: matched, isUncertain: true }];
  if (touch.access === 'write' && touch.how !== 'permissions') return [];
  if (touch.isUncommitted && touch.access === 'delete' && touch.how !== 'move' && !layout.isScratch(reach.start))
    return [{ rule: 'discard-work', matched, subject: matched, changesFiles: true }];

  // Started in the home folder, a session has no project in which ~/bin would be build output.
  const isInProject = isWithin(reach.start, layout.root) && !isWithin(layout.home, layout.root);
  if (!isRecursive(touch) && (isInProject || !isEverything(baseName(path)) || isUnknown(path))) return [];
  if (!isUnknown(path) && reach.spellings.some((spelling) => isVital(layout, emptied(spelling)))) {
    const isMild = isInProject && isMildMode(touch);
    return match('wipe', action).map((found) => ({ ...found, isMild }));
  }
  if (touch.access === 'write')
    return reach.spellings.some((spelling) => SYSTEM_CONTENT.test(spelling))
      ? [{ rule: 'wipe', matched, subject: action, isUncertain: true }]
      : [];
  if (layout.isScratch(path)) return [];
  // The trash gives a file back, so only a whole folder from outside the project is worth a question.
  if (touch.how === 'move')
    return touch.isTrashed && !isInProject && layout.disk.isFolder(reach.start) ? match('delete-outside') : [];

  const isInBuildOutput = isInProject && layout.namesOf(reach.start).some(isBuildOutput);
  // `shop-$version` is some name that starts with `shop-`, whatever the variable holds.
  const hasOwnPrefix = isInProject && /^\w[\w.]*[-_]\uFDD6[^/]*$/.test(path.slice(reach.start.length + 1));
  if (isUnknown(path)) {
    const mayBeInProject = isInProject || (isUnknown(path[0] ?? '') && !GLOBAL_PACKAGES.test(path));
    const isOwnDependencies = mayBeInProject && isDependencies(baseName(path));
    return isInBuildOutput || hasOwnPrefix || isOwnDependencies ? [] : match('delete-unresolved', matched);
  }
  if (isWithin(path, layout.home) && HOME_CACHE.test(path.slice(layout.home.length))) return [];
  if (!isInProject) return layout.disk.entry(path)?.isSymbolicLink() ? [] : match('delete-outside');
  const isAnyName = touch.recursive && baseName(path).includes(SOME) && literalText(baseName(path)) === '';
  if (isAnyName && reach.start === layout.root) return match('delete-unresolved', matched);
  return (await unsavedFolders(layout, reach)).flatMap((folder) => match('delete-unsaved', folder));
}
