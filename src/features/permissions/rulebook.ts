import { createHash } from 'node:crypto';
import { placeOnDisk, readRuleFiles, ruleSources } from '../../agents/claude/rules/files';
import { mergeRules, type RuleFile } from '../../agents/claude/rules/rule-text';
import type { Place, RuleEntry, RuleSet } from '../../agents/claude/rules/types';
import type { Locations } from '../../store/locations';
import { findProject } from '../../store/projects';
import { skipReasons } from '../hooks';

/** The rules of a session, and where it is. */
export interface Rulebook {
  files: RuleFile[];
  rules: RuleSet;
  place: Place;
}

export const isSkipped = (text: string): boolean => skipReasons(text).length > 0;

/** Without a start folder, only the rules that hold everywhere. */
export function rulebookAt(
  { home, claude }: Pick<Locations, 'home' | 'claude'>,
  start?: string,
  repository: string | undefined = start && findProject(start, home).repository,
): Rulebook {
  const files = readRuleFiles(ruleSources(claude, start, repository), isSkipped);
  const root = start ?? claude;
  return { files, rules: mergeRules(files), place: placeOnDisk({ root, cwd: root, home, configFolder: claude }) };
}

export const digestOf = ({ file, list, text }: RuleEntry): string =>
  createHash('sha256').update(`${file}\0${list}\0${text}`).digest('base64url').slice(0, 22);
