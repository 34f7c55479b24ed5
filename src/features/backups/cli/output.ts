import { relative } from 'node:path';
import { isWithin } from '../../../lib/system/folders';
import { revealHidden } from '../../../lib/text/hidden-characters';
import { realPath } from '../paths';
import type { RestoreResult } from '../types';

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** On one line, whatever the name holds. */
export function shownPath(path: string): string {
  const here = realPath(process.cwd());
  const short = isWithin(path, here) ? relative(here, path) || '.' : path;
  return revealHidden(short).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}

/** Local time, as `2026-03-01 14:05:09`. */
export const shownTime = (at: number): string =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');

export function printResult({ callId, restored, removed, movedBranches = [], failed }: RestoreResult): void {
  for (const { path, reason } of failed) console.error(`Not restored: ${shownPath(path)}: ${reason.en}`);
  if (failed.length > 0) process.exitCode = 1;
  if (callId === null) return;
  const gone = new Set(removed);
  const told = (verb: string, paths: string[]): string[] =>
    paths.length === 0
      ? []
      : [`${verb} ${paths.length === 1 ? shownPath(paths[0] as string) : counted(paths.length, 'path')}.`];
  const sentences = [
    ...told(
      'Restored',
      restored.filter((path) => !gone.has(path)),
    ),
    ...told('Removed', removed),
    ...movedBranches.map((branch) => `Moved ${revealHidden(branch)} back.`),
  ];
  console.log(
    `${sentences.join(' ')} To take this back: hooktray undo --restore ${callId}${movedBranches.length > 0 ? ' --branch' : ''}`,
  );
}
