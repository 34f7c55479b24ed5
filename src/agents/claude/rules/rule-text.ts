// The rules in the text of a settings file.
import { jsonTree, nodeAt, positionsIn, tryJsonObject } from '../../../lib/text/json-document';
import { stringAt, valueAt } from '../../../lib/text/json-value';
import { parseRule } from './syntax';
import { type PlacedRule, RULE_LISTS, type RuleEntry, type RuleScope, type RuleSet } from './types';

export interface RuleFile {
  path: string;
  scope: RuleScope;
  entries: RuleEntry[];
  /** The client skips the file, so none of this applies. */
  isSkipped: boolean;
  folders: string[];
  mode?: string;
  isSandboxed?: boolean;
  isOnlySource: boolean;
}

export function readRuleText(path: string, scope: RuleScope, text: string, isSkipped: boolean): RuleFile {
  const settings = tryJsonObject(text);
  // The tree can be read even where a comment or a stray comma makes the client skip the file.
  const root = text.includes('permissions') ? jsonTree(text).root : undefined;
  const positionOf = positionsIn(text);
  const entries = RULE_LISTS.flatMap((list) => {
    const node = nodeAt(root, ['permissions', list]);
    return (node?.type === 'array' ? (node.children ?? []) : []).map(
      ({ value, offset, length }, index): RuleEntry => ({
        list,
        text: typeof value === 'string' ? value : text.slice(offset, offset + length),
        file: path,
        scope,
        index,
        line: positionOf(offset).line,
        ...parseRule(value, list),
      }),
    );
  });
  const sandboxed = valueAt(settings, ['sandbox', 'enabled']);
  return {
    path,
    scope,
    entries,
    isSkipped: isSkipped || settings === undefined,
    folders: [valueAt(settings, ['permissions', 'additionalDirectories'])]
      .flat()
      .filter((it) => typeof it === 'string'),
    mode: stringAt(settings, 'permissions', 'defaultMode'),
    isSandboxed: typeof sandboxed === 'boolean' ? sandboxed : undefined,
    isOnlySource: scope === 'managed' && settings?.allowManagedPermissionRulesOnly === true,
  };
}

export const isPlaced = (entry: RuleEntry): entry is PlacedRule => entry.rule !== undefined;

/** Of a setting that is not a list, the last file's value counts. */
export function mergeRules(files: RuleFile[]): RuleSet {
  const loaded = files.filter(({ isSkipped }) => !isSkipped);
  const isManagedOnly = loaded.some(({ isOnlySource }) => isOnlySource);
  const rules: RuleSet = {
    allow: [],
    ask: [],
    deny: [],
    folders: loaded.flatMap(({ folders }) => folders),
    mode: loaded.findLast(({ mode }) => mode)?.mode,
    isSandboxed: loaded.findLast(({ isSandboxed }) => isSandboxed !== undefined)?.isSandboxed,
  };
  for (const { entries, scope } of loaded) {
    if (isManagedOnly && scope !== 'managed') continue;
    for (const entry of entries) if (isPlaced(entry)) rules[entry.list].push(entry);
  }
  return rules;
}
