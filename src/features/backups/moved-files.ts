import { statSync } from 'node:fs';
import { posix } from 'node:path';
import type { PathEffect } from '../../lib/shell/effects';
import { SOME, STAR, toGlob } from '../../lib/shell/marks';
import { isWithin } from '../../lib/shell/paths';

interface Move {
  from: string;
  to: string;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Whether what was at the path is lost. */
export const destroys = ({ how, appends }: PathEffect): boolean =>
  !appends && how !== 'create' && how !== 'permissions' && how !== 'move';

/** The names that a path had before these moves, which are given in order. */
function earlierNames(path: string, moves: Move[]): string[] {
  const names = new Set([path]);
  for (const { from, to } of [...moves].reverse()) {
    for (const name of [...names]) if (isWithin(name, to)) names.add(from + name.slice(to.length));
  }
  return [...names].slice(1);
}

/** Writes onto what the same command has moved, as in `mv big x; echo > x`, under the names that it has now. */
export function writesOntoMoved(written: PathEffect[]): PathEffect[] {
  const moves: Move[] = [];
  const found: PathEffect[] = [];
  const sources = new Set<string>();
  for (const [at, effect] of written.entries()) {
    const { path, from, isGlob, how } = effect;
    if (how === 'move') sources.add(isGlob ? posix.dirname(path) : path);
    if (destroys(effect)) found.push(...earlierNames(path, moves).map((name) => ({ ...effect, path: name })));
    if (from === undefined) continue;
    const destination = posix.dirname(path);
    if (isGlob && sources.has(posix.dirname(from))) moves.push({ from: posix.dirname(from), to: destination });
    if (!sources.has(from)) continue;
    moves.push({ from, to: path });
    // A single source takes the destination's own name, unless that is a folder.
    if (written[at - 1]?.path === destination && !isFolder(destination)) moves.push({ from, to: destination });
  }
  return found;
}

const RENAMERS = ['mv', 'gmv', 'rename', 'prename', 'mmv'];

/** The moves that may put several files at one path, so that each overwrites the one before. */
export function collidingMoves(written: PathEffect[], created: string[]): Set<PathEffect> {
  const mayCollide = (move: PathEffect, at: number): boolean => {
    const landsAt = written.findIndex(
      ({ from }, index) =>
        index > at && from !== undefined && (move.isGlob ? toGlob(from.replaceAll(SOME, STAR)) : from) === move.path,
    );
    const landing = written[landsAt];
    if (!landing) return true;
    if (!move.isGlob || landing.how === 'create') return false;
    // Files of the same name can come from several folders.
    if (/(?<!\\)[*?[]/.test(posix.dirname(move.path))) return true;
    const name = written[landsAt - 1];
    if (name?.access !== 'write' || name.from !== undefined) return false;
    return !isFolder(name.path) && !created.includes(name.path);
  };
  return new Set(
    written.filter((each, at) => each.how === 'move' && RENAMERS.includes(each.program) && mayCollide(each, at)),
  );
}
