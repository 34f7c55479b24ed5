// Changing the rules of settings files. Every other byte stays.
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { toPosix } from '../../agents/claude/rules/paths';
import { readRuleText } from '../../agents/claude/rules/rule-text';
import { parseRule } from '../../agents/claude/rules/syntax';
import { RULE_LISTS, type RuleList } from '../../agents/claude/rules/types';
import { writeSettings } from '../../core/settings-writer';
import { readUserFile } from '../../lib/system/user-file';
import { groupBy } from '../../lib/text/group-by';
import { parseJsonObject } from '../../lib/text/json-document';
import { applyJsonEdits, type JsonEdit } from '../../lib/text/json-edit';
import { isJsonObject, type JsonObject, valueAt } from '../../lib/text/json-value';
import { Problem } from '../../lib/text/problem';
import { MASK } from '../../lib/text/secrets';
import type { Locations } from '../../store/locations';
import type { Store } from '../../store/store';
import type { RuleChange, RuleEdit } from './calls';
import { HAS_MASK } from './coverage';
import { digestOf } from './rulebook';

const userFile = ({ claude }: Locations): string => join(claude, 'settings.json');

function assertRuleFile(locations: Locations, path: string): void {
  const isOfProject = basename(dirname(path)) === '.claude' && /^settings(?:\.local)?\.json$/.test(basename(path));
  if (path === userFile(locations) || (isOfProject && isAbsolute(path))) return;
  throw new Problem(`Hooktray does not change the rules in ${path}.`, `Hooktray 不会修改 ${path} 中的规则。`);
}

/** A path with one slash starts somewhere else in the user's file, so a move to or from there spells it out. */
function moved(locations: Locations, text: string, from: string, to: string): string {
  const user = userFile(locations);
  if ((from === user) === (to === user)) return text;
  const base = from === user ? locations.claude : dirname(dirname(from));
  return text.replace(/^(Read|Edit)\(\/(?!\/)/, (_, tool) => `${tool}(/${toPosix(base)}/`);
}

function addition(settings: JsonObject, list: RuleList, text: string, path: string): JsonEdit[] {
  const { permissions } = settings;
  const rules = valueAt(settings, ['permissions', list]);
  if (permissions === undefined) return [{ op: 'set', path: ['permissions'], value: { [list]: [text] } }];
  if (Array.isArray(rules))
    return rules.includes(text) ? [] : [{ op: 'insert', path: ['permissions', list, rules.length], value: text }];
  if (isJsonObject(permissions) && rules === undefined)
    return [{ op: 'set', path: ['permissions', list], value: [text] }];
  throw new Problem(
    `In ${path}, permissions.${list} is not a list. Correct it in the Hooks view first.`,
    `${path} 中的 permissions.${list} 不是列表。请先在“钩子”视图中修正。`,
  );
}

/** The files as the edits would leave them. Nothing is written. */
export function previewEdits({ locations }: Store, edits: RuleEdit[]): RuleChange[] {
  const changes = new Map<string, RuleChange>();
  const change = (path: string, edit: (text: string) => JsonEdit[]): void => {
    assertRuleFile(locations, path);
    const before = changes.has(path) ? (changes.get(path)?.before ?? null) : readUserFile(path);
    const text = changes.get(path)?.after ?? before ?? '';
    changes.set(path, { path, before, after: applyJsonEdits(text, edit(text), path) });
  };
  const written = new Map<RuleEdit, string | undefined>(edits.map((edit) => [edit, edit.to?.text]));
  for (const { to } of edits) {
    const problem =
      to?.text === undefined ? undefined : to.text.includes(MASK) ? HAS_MASK : parseRule(to.text, to.list).problem;
    if (problem) throw new Problem(problem.en, problem.zh);
  }

  const taking = edits.flatMap((edit) => (edit.from ? { edit, from: edit.from } : []));
  for (const [path, taken] of groupBy(taking, ({ from }) => from.file)) {
    change(path, (text) => {
      const { entries } = readRuleText(path, 'local', text, false);
      // From the end, so that no index shifts.
      return taken
        .sort((a, b) => b.from.index - a.from.index)
        .map(({ edit, from: { list, index, digest } }): JsonEdit => {
          const entry = entries.find((each) => each.list === list && each.index === index);
          if (!entry || digestOf(entry) !== digest)
            throw new Problem(
              `${path} has changed meanwhile. Look at it and try again.`,
              `${path} 已被修改。请查看后重试。`,
            );
          const { to } = edit;
          const value = to && (to.text ?? moved(locations, entry.text, path, to.file));
          const staysInPlace = to?.file === path && to.list === list;
          written.set(edit, staysInPlace ? undefined : value);
          const place = ['permissions', list, index];
          return staysInPlace ? { op: 'set', path: place, value } : { op: 'remove', path: place };
        });
    });
  }
  for (const [{ to }, rule] of written) {
    if (to && rule !== undefined)
      change(to.file, (text) => addition(parseJsonObject(text, to.file), to.list, rule, to.file));
  }
  return [...changes.values()].filter(({ before, after }) => before !== after);
}

function withoutRules(text: string | null, path: string): JsonObject {
  const { permissions = {}, ...rest } = parseJsonObject(text ?? '', path);
  const isRuleList = (key: string): boolean => RULE_LISTS.some((list) => list === key);
  return { ...rest, permissions: Object.entries(permissions ?? {}).filter(([key]) => !isRuleList(key)) };
}

/** Saves all of the changes or none. Files that gain rules come first, so that a crash cannot lose a moved one. */
export async function saveChanges({ db, locations }: Store, changes: RuleChange[], isUndo = false): Promise<void> {
  const due = isUndo ? changes.map(({ path, before, after }) => ({ path, before: after, after: before })) : changes;
  for (const { path, before, after } of due) {
    assertRuleFile(locations, path);
    if (!isDeepStrictEqual(withoutRules(before, path), withoutRules(after, path)))
      throw new Problem('Only permission rules can be changed here.', '此处只能修改权限规则。');
  }
  const growth = ({ before, after }: RuleChange): number => (after?.length ?? 0) - (before?.length ?? 0);
  const done: RuleChange[] = [];
  try {
    for (const change of [...due].sort((a, b) => growth(b) - growth(a))) {
      await writeSettings(db, change, isUndo ? 'revert' : 'edit');
      done.unshift(change);
    }
  } catch (error) {
    for (const { path, before, after } of done)
      await writeSettings(db, { path, before: after, after: before }, 'revert');
    throw error;
  }
}
