import {
  chmodSync,
  closeSync,
  fchmodSync,
  fsyncSync,
  lchownSync,
  mkdirSync,
  openSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { TimeSlice } from '../../../lib/async/time-slice';
import type { Localized } from '../../../lib/text/localized';
import { Problem, textOf } from '../../../lib/text/problem';
import type { Database } from '../../../store/database';
import { draftName } from '../coverage';
import { hasDetour, onDisk, statOf } from '../paths';
import { PERMISSIONS, readBytesUnlocking } from '../read-bytes';
import type { Transition } from '../store/changes';
import { hasContent, loadContent } from '../store/contents';
import { ABSENT, type State, typeOf } from '../store/entries';
import { OBSTACLES } from '../wording';
import { unlockFolders } from './locked-folders';
import { makeLink, patientRunner, replaceFile } from './windows-files';

/** Past this, waiting for the disk after each file takes too long. Both versions are in the store in any case. */
const MAX_FLUSHED_FILES = 50;

const isFolder = ({ mode }: State): boolean => typeOf(mode) === 'folder';
const isLink = ({ mode }: State): boolean => typeOf(mode) === 'link';

/** By what is on disk this moment. The permissions of a folder are set last, and so are not compared. */
function holds(db: Database, path: string, state: State): boolean {
  const found = statOf(path);
  const stats = found && !hasDetour(path) ? found : undefined;
  if (!stats || state.mode === 0) return !stats && state.mode === 0;
  if (stats.isDirectory()) return isFolder(state);
  return stats.mode === state.mode && hasContent(db, state.content, readBytesUnlocking(path, stats));
}

function assertHolds(db: Database, path: string, state: State): void {
  if (holds(db, path, state)) return;
  throw new Problem('it changed meanwhile, so it was left as it is', '它在此期间已被更改，因此保持原样');
}

/** The file appears whole or not at all, and takes the place of a symlink instead of going through it. */
function putFile(db: Database, { path, before, after }: Transition, callId: number, shouldFlush: boolean): void {
  const draft = onDisk(join(dirname(path), draftName(callId)));
  const bytes = loadContent(db, after.content as number);
  try {
    if (isLink(after)) makeLink(bytes, draft);
    else {
      const file = openSync(draft, 'wx', 0o600);
      try {
        writeFileSync(file, bytes);
        fchmodSync(file, after.mode & PERMISSIONS);
        if (shouldFlush) fsyncSync(file);
      } finally {
        closeSync(file);
      }
    }
    keepOwner(draft, path);
    assertHolds(db, path, before);
    replaceFile(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Root, as in a container, would otherwise leave files that their owner cannot edit. */
function keepOwner(made: string | Buffer, path: string): void {
  const model = process.geteuid?.() === 0 ? (statOf(path) ?? statOf(dirname(path))) : undefined;
  if (model && model.uid !== 0) lchownSync(made, model.uid, model.gid);
}

function makeFolder(folder: string): void {
  if (statOf(folder)?.isDirectory()) return;
  makeFolder(dirname(folder));
  mkdirSync(onDisk(folder));
  keepOwner(onDisk(folder), dirname(folder));
}

export function removeDrafts(paths: string[], callId: number): void {
  for (const folder of new Set(paths.map(dirname))) {
    const draft = join(folder, draftName(callId));
    if (!hasDetour(draft)) rmSync(onDisk(draft), { force: true });
  }
}

/**
 * Takes each path from `before` to `after`, and returns why it could not for some. Running it again, or with the
 * states swapped, is safe at any point: a path that is at its goal is passed over, and one in neither state is left.
 */
export async function writeFiles(
  db: Database,
  transitions: Transition[],
  callId: number,
): Promise<Map<string, Localized>> {
  const failures = new Map<string, Localized>();
  const patiently = patientRunner();
  const slice = new TimeSlice();
  const each = async (list: Transition[], work: (transition: Transition) => void): Promise<void> => {
    for (const transition of list) {
      try {
        if (!failures.has(transition.path)) await patiently(() => work(transition));
      } catch (error) {
        failures.set(transition.path, textOf(error));
      }
      if (slice.isUsedUp) await slice.pause();
    }
  };
  const outerFirst = [...transitions].sort((a, b) => (a.path < b.path ? -1 : 1));
  const innerFirst = [...outerFirst].reverse();
  const needsRemoval = ({ before, after }: Transition): boolean =>
    after.mode === 0 || isFolder(before) !== isFolder(after);

  const unlocked = unlockFolders(transitions.map(({ path }) => path));
  await each(innerFirst.filter(needsRemoval), ({ path, before, after }) => {
    if (holds(db, path, after) || holds(db, path, ABSENT)) return;
    assertHolds(db, path, before);
    (isFolder(before) ? rmdirSync : unlinkSync)(onDisk(path));
  });
  // Nothing is checked again of what was removed: where case is ignored, `A` may stand in the place of `a` by then.
  const made = outerFirst.filter(({ after }) => after.mode !== 0);
  // Windows makes a link to a folder only if that folder is there.
  const linksLast = made.sort((a, b) => Number(isLink(a.after)) - Number(isLink(b.after)));
  await each(linksLast, (transition) => {
    const { path, after } = transition;
    if (holds(db, path, after)) return;
    if (hasDetour(path)) throw new Problem(OBSTACLES.symlink.en, OBSTACLES.symlink.zh);
    makeFolder(isFolder(after) ? path : dirname(path));
    if (!isFolder(after))
      putFile(
        db,
        needsRemoval(transition) ? { ...transition, before: ABSENT } : transition,
        callId,
        transitions.length <= MAX_FLUSHED_FILES,
      );
  });
  const folderModes = new Map(unlocked);
  for (const { path, after } of made) if (isFolder(after) && !failures.has(path)) folderModes.set(path, after.mode);
  for (const [path, mode] of [...folderModes].sort(([a], [b]) => (a < b ? 1 : -1))) {
    try {
      if (holds(db, path, { mode, content: null })) chmodSync(onDisk(path), mode & PERMISSIONS);
    } catch (error) {
      failures.set(path, textOf(error));
    }
  }
  return failures;
}
