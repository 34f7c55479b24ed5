import { statSync } from 'node:fs';
import { posix } from 'node:path';
import type { PathEffect } from '../../lib/shell/effects';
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
