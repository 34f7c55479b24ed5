import { createQueue } from '../../lib/async/queue';
import { isBelow, withSlashes } from '../../lib/shell/paths';
import { Problem } from '../../lib/text/problem';
import { MASK, maskSecrets } from '../../lib/text/secrets';
import type { Config } from '../../store/config';
import { BUILT_IN_RULES, isBuiltIn } from './catalog';
import { keepRules } from './kept-rules';
import { checkPattern } from './patterns';
import { readRulebook } from './policy';
import { compileNewRule } from './self-test';
import {
  type Exception,
  exceptionSchema,
  guardSection,
  idOf,
  MAX_RULES,
  type OwnRule,
  ownRuleSchema,
} from './settings';
import type { Level } from './types';

/** Changes keep every entry they are not about, damaged ones too, so that a person can still mend those by hand. */

export interface RuleKey {
  id: string;
  project?: string;
}

function isRule(entry: unknown, { id, project }: RuleKey): boolean {
  const { data } = ownRuleSchema.safeParse(entry);
  return data !== undefined && idOf(data) === id && data.project === project;
}

function isException(entry: unknown, { rule, pattern, project, call }: Exception): boolean {
  const { data } = exceptionSchema.safeParse(entry);
  return data?.rule === rule && data.pattern === pattern && data.project === project && data.call === call;
}

const asJson = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

const inTurn = createQueue<Config>();
type Stored = typeof guardSection.defaults;

/** One change at a time, each made to what the one before it left. */
function edit(config: Config, change: (stored: Stored) => Partial<Stored>): Promise<void> {
  return inTurn(config, async () => {
    const { values, problems } = config.inspect(guardSection);
    const [problem] = problems;
    // Writing now would replace the damaged part with its default.
    if (problem) throw new Problem(`${problem.en} Correct it first.`, `${problem.zh}请先修正。`);
    const { rescued } = readRulebook(config);
    const rules = [...values.rules, ...rescued];
    const changes = { ...(rescued.length > 0 && { rules }), ...change({ ...values, rules }) };
    await config.update(guardSection, asJson(changes));
    keepRules(config, changes.rules ?? rules);
  });
}

function checkRoom(list: readonly unknown[]): void {
  if (list.length < MAX_RULES) return;
  throw new Problem(`There are already ${MAX_RULES}. Remove one first.`, `已有 ${MAX_RULES} 条，请先删除一条。`);
}

/** A path inside the rule's project is kept relative, so that it holds in the project's worktrees too. */
export function tidyRule(rule: OwnRule): OwnRule {
  const pattern = rule.pattern.trim();
  const [path, project] = [withSlashes(pattern), withSlashes(rule.project ?? '')];
  const isInside = rule.kind === 'path' && project !== '' && isBelow(path, project);
  return {
    ...rule,
    pattern: isInside ? `.${path.slice(project.length)}` : pattern,
    advice: rule.advice?.trim() || undefined,
  };
}

/** Moves the project levels and the exceptions of a rule to a new id, or drops them. */
function follow({ projectLevels, exceptions }: Stored, from: string, to?: string): Partial<Stored> {
  const rename = (levels: Record<string, Level>): Record<string, Level> =>
    Object.fromEntries(
      Object.entries(levels).flatMap(([id, level]) => (id !== from ? [[id, level]] : to ? [[to, level]] : [])),
    );
  return {
    projectLevels: Object.fromEntries(
      Object.entries(projectLevels).map(([project, levels]) => [project, rename(levels)]),
    ),
    exceptions: exceptions.flatMap((entry) => {
      const { data } = exceptionSchema.safeParse(entry);
      return data?.rule !== from ? [entry] : to ? [{ ...data, rule: to }] : [];
    }),
  };
}

const hasTwin = (config: Config, { id, project }: RuleKey): boolean =>
  readRulebook(config).rules.some((rule) => rule.id === id && rule.project !== project);

export async function saveRule(config: Config, given: OwnRule, replaces?: RuleKey): Promise<RuleKey> {
  const rule = tidyRule(given);
  const key = { id: compileNewRule(rule).id, project: rule.project };
  await edit(config, (stored) => {
    const at = replaces ? stored.rules.findIndex((entry) => isRule(entry, replaces)) : -1;
    if (stored.rules.some((entry, index) => index !== at && isRule(entry, key))) {
      throw new Problem('There is already a rule with this pattern.', '已有使用此模式的规则。');
    }
    if (!replaces || at < 0) {
      checkRoom(stored.rules);
      return { rules: [...stored.rules, rule] };
    }
    const rules = stored.rules.map((entry, index) => (index === at ? rule : entry));
    return replaces.id === key.id || hasTwin(config, replaces)
      ? { rules }
      : { rules, ...follow(stored, replaces.id, key.id) };
  });
  return key;
}

export function removeRule(config: Config, key: RuleKey): Promise<void> {
  return edit(config, (stored) => ({
    rules: stored.rules.filter((entry) => !isRule(entry, key)),
    ...(hasTwin(config, key) ? {} : follow(stored, key.id)),
  }));
}

function checkKnown(config: Config, id: string): void {
  if (isBuiltIn(id) || readRulebook(config).rules.some((rule) => rule.id === id)) return;
  throw new Problem(`There is no rule "${id}".`, `没有规则“${id}”。`);
}

/** With a project, sets its override. A level of null takes the override away. */
export function setLevel(config: Config, key: RuleKey, level: Level | null): Promise<void> {
  const { id, project } = key;
  const changed = (levels: Record<string, Level> = {}, to: Level | null): Record<string, Level> => {
    const { [id]: _, ...others } = levels;
    return to === null ? others : { ...others, [id]: to };
  };
  return edit(config, ({ levels, projectLevels, rules }) => {
    checkKnown(config, id);
    if (level !== null && rules.some((entry) => isRule(entry, key))) {
      return { rules: rules.map((entry) => (isRule(entry, key) ? { ...(entry as object), level } : entry)) };
    }
    if (project !== undefined)
      return { projectLevels: { ...projectLevels, [project]: changed(projectLevels[project], level) } };
    return { levels: changed(levels, isBuiltIn(id) && BUILT_IN_RULES[id].level === level ? null : level) };
  });
}

const PLAIN_VALUE = 'plain-value-1';

export async function addException(config: Config, given: Exception): Promise<Exception> {
  const exception = { ...given, pattern: maskSecrets(given.pattern.trim()) };
  checkPattern(exception.pattern);
  if (/^[*/\s]+$/.test(exception.pattern)) {
    throw new Problem(
      'That would cover everything. Switch the rule off instead.',
      '这会匹配所有内容。请改为关闭该规则。',
    );
  }
  // A password is masked because of where it stands. A word masked only for its shape may be the command's target.
  if (maskSecrets(exception.pattern.replaceAll(MASK, PLAIN_VALUE)).includes(PLAIN_VALUE)) {
    throw new Problem(
      'This holds an id or a key that Hooktray does not store, so the exception would cover every other one too. If you mean that, add an exception with * in its place.',
      '其中含有 Hooktray 不会保存的 ID 或密钥，因此该例外也会放行其他所有同类目标。如果确实需要，请添加例外并用 * 代替它。',
    );
  }
  await edit(config, ({ exceptions }) => {
    checkKnown(config, exception.rule);
    checkRoom(exceptions);
    return { exceptions: [...exceptions.filter((entry) => !isException(entry, exception)), exception] };
  });
  return exception;
}

export function removeException(config: Config, exception: Exception): Promise<void> {
  return edit(config, ({ exceptions }) => ({
    exceptions: exceptions.filter((entry) => !isException(entry, exception)),
  }));
}
