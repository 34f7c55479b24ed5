import { tmpdir } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { CommandEffects, PathEffect } from '../../lib/shell/effects';
import { toGlob } from '../../lib/shell/marks';
import { withSlashes } from '../../lib/shell/paths';
import type { Target } from './capture/targets';
import { collidingMoves, destroys, writesOntoMoved } from './moved-files';

/** Past this, following moves would hold up the engine, and each counts as a possible loss. */
const MAX_FOLLOWED_PATHS = 300;

/** Programs that are done with a file a moment after they start. */
const QUICK_WRITERS = ['sed', 'gsed', 'perl', 'echo', 'printf', 'cat', 'cp', 'mv', 'touch', 'patch'];

/** On Windows, a path with no drive. Git Bash keeps its /tmp in the user's temporary folder. */
function onWindows(target: Target, cwd: string, isBash: boolean): Target {
  const { path, isGlob } = target;
  if (!/^\/(?!\/)/.test(path)) return target;
  const isTemporary = isBash && /^\/tmp(?:\/|$)/.test(path);
  const top = withSlashes(isTemporary ? tmpdir() : resolve(cwd, '/')).replace(/\/$/, '');
  return { ...target, path: (isGlob ? toGlob(top) : top) + path.slice(isTemporary ? '/tmp'.length : 0) };
}

/** The paths that a command names and may change. */
export function targetsOf({ paths, mentioned, created }: CommandEffects, cwd: string, isBash: boolean): Target[] {
  const written = paths.filter(({ access }) => access !== 'read');
  // A copy's destination is given both as itself and with what lands in it. If it is a folder, the rest of it is safe.
  const destinations = new Set(written.map(({ path }) => dirname(path)));
  const isFollowed = written.length <= MAX_FOLLOWED_PATHS;
  // What is moved could be deleted under its new name, or fit a pattern that it does not fit now.
  const risksMoved =
    !isFollowed || written.some((each) => destroys(each) && (each.access === 'delete' || (each.isGlob && !each.from)));
  const colliding = isFollowed ? collidingMoves(written, created) : undefined;
  const isWrittenOnce = ({ path, program, isGlob, access }: PathEffect): boolean =>
    isFollowed &&
    access === 'write' &&
    !isGlob &&
    QUICK_WRITERS.includes(program) &&
    written.filter((other) => other.path === path).length === 1;
  const targets = [...written, ...(isFollowed ? writesOntoMoved(written) : [])].map((effect): Target => {
    const { path, isGlob, access, recursive, how } = effect;
    return {
      path,
      isGlob,
      isDelete: access === 'delete',
      keepsContents: !destroys(effect) && !(how === 'move' && risksMoved),
      mayCollide: colliding?.has(effect),
      isWrittenOnce: isWrittenOnce(effect),
      recursive: recursive && !destinations.has(path),
      // Such as the files that xargs will be given: any below a folder.
      isGuess: isGlob && access === 'write' && path.endsWith('/**/*'),
    };
  });
  for (const path of mentioned) targets.push({ path, isGuess: true });
  return process.platform === 'win32' ? targets.map((target) => onWindows(target, cwd, isBash)) : targets;
}
