// The files that a session's rules come from.
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { realPathOf } from '../../../lib/system/real-path';
import { readUserFile } from '../../../lib/system/user-file';
import { Problem } from '../../../lib/text/problem';
import { managedFiles } from '../managed-settings';
import { below } from './paths';
import { type RuleFile, readRuleText } from './rule-text';
import type { Place, RuleScope } from './types';

const MAX_REMEMBERED_FILES = 200;

export interface RuleSource {
  path: string;
  scope: RuleScope;
}

export const localFileOf = (repository: string): string => join(repository, '.claude', 'settings.local.json');

/**
 * Whether or not they exist. The shared file counts only in the folder where the client starts. The local one counts
 * there and in the main checkout, which is where the client writes.
 */
export function ruleSources(
  configFolder: string,
  start?: string,
  repository: string | undefined = start,
): RuleSource[] {
  const inFolder = (folder: string | undefined, name: string, scope: RuleScope): RuleSource[] =>
    folder === undefined ? [] : [{ path: join(folder, '.claude', name), scope }];
  const sources: RuleSource[] = [
    { path: join(configFolder, 'settings.json'), scope: 'user' },
    ...inFolder(start, 'settings.json', 'project'),
    ...inFolder(repository, 'settings.local.json', 'local'),
    ...inFolder(start, 'settings.local.json', 'local'),
    ...managedFiles().map((path): RuleSource => ({ path, scope: 'managed' })),
  ];
  return sources.filter(({ path }, index) => sources.findIndex((other) => other.path === path) === index);
}

const remembered = new Map<string, { stamp: string; file: RuleFile }>();

function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  } catch {
    return undefined;
  }
}

/** Those that exist. Every call is judged, so a file is read again only when it has changed. */
export function readRuleFiles(sources: RuleSource[], isSkipped: (text: string) => boolean): RuleFile[] {
  return sources.flatMap(({ path, scope }) => {
    const stamp = stampOf(path);
    if (stamp === undefined) return [];
    const known = remembered.get(path);
    if (known?.stamp === stamp && known.file.scope === scope) return known.file;
    let file: RuleFile;
    try {
      const text = readUserFile(path) ?? '';
      file = readRuleText(path, scope, text, isSkipped(text));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      file = readRuleText(path, scope, '', true);
    }
    if (remembered.size >= MAX_REMEMBERED_FILES) remembered.clear();
    remembered.set(path, { stamp, file });
    return file;
  });
}

/** A place on this disk. A link above the start folder, as /tmp is on macOS, changes nothing inside it. */
export function placeOnDisk(place: Place): Place {
  const isLinked = (path: string): boolean => {
    const real = realPathOf(path);
    if (real === undefined) return path !== dirname(path) && isLinked(dirname(path));
    const rest = below(place.root, path);
    return rest === undefined ? real !== path : real !== resolve(realPathOf(place.root) ?? place.root, rest);
  };
  // The paths of rules are not the disk's on Windows.
  return process.platform === 'win32' ? place : { ...place, isLinked };
}
