import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { escapeWildcards, markWildcards } from '../../lib/shell/marks';
import { withSlashes } from '../../lib/shell/paths';
import { realPath } from '../../lib/system/real-path';
import { expandHome } from '../../lib/text/home-path';
import { type Localized, localized } from '../../lib/text/localized';
import { Problem, textOf } from '../../lib/text/problem';
import { MASK } from '../../lib/text/secrets';
import type { Config } from '../../store/config';
import type { SectionValues } from '../../store/config-section';
import { BUILT_IN_RULES, isBuiltIn } from './catalog';
import { keepRules, keptRules } from './kept-rules';
import { compileOwnCommand, type OwnCommand } from './own-commands';
import { checkPattern, compilePath, type PathPattern } from './patterns';
import { type Exception, exceptionSchema, guardSection, idOf, type OwnRule, ownRuleSchema } from './settings';
import type { Level } from './types';

type Stored = SectionValues<typeof guardSection.shape>;

export interface CompiledRule extends OwnRule {
  id: string;
  paths: PathPattern[];
  command?: OwnCommand;
}

/** The guard's part of config.json, checked and compiled. */
export interface Rulebook extends Pick<Stored, 'levels' | 'projectLevels'> {
  rules: CompiledRule[];
  exceptions: Exception[];
  /** The rules that are missing from a damaged config.json, and were taken from the kept copy. */
  rescued: OwnRule[];
  /** What was damaged, and so left out. */
  problems: Localized[];
}

/** What holds in one repository. */
export interface Policy {
  levelOf(rule: string): Level;
  /** Without those that are off. */
  pathRules: CompiledRule[];
  commandRules: CompiledRule[];
  /** Marked patterns, by rule. */
  exceptions: Map<string, string[]>;
  /** The fingerprints of the calls that pass as a whole. */
  exceptedCalls: Set<string>;
}

/** Throws a `Problem` that says what is wrong with the pattern. */
export function compileRule(rule: OwnRule): CompiledRule {
  const id = idOf(rule);
  if (rule.kind === 'path') return { ...rule, id, paths: compilePath(rule.pattern) };
  return { ...rule, id, paths: [], command: compileOwnCommand(rule.pattern) };
}

function parsed<T>(result: { data?: T }): T {
  if (result.data === undefined)
    throw new Problem('A field is missing or has the wrong type.', '缺少字段或字段类型不对。');
  return result.data;
}

const readRule = (entry: unknown): CompiledRule => compileRule(parsed(ownRuleSchema.safeParse(entry)));

function lostRules(config: Config, present: readonly CompiledRule[]): CompiledRule[] {
  const keyOf = ({ id, project }: CompiledRule): string => JSON.stringify([id, project]);
  const keys = new Set(present.map(keyOf));
  return keptRules(config)
    .flatMap((entry) => {
      try {
        return [readRule(entry)];
      } catch {
        return [];
      }
    })
    .filter((rule) => !keys.has(keyOf(rule)));
}

/** `"read": true` would otherwise protect less than its writer believes. */
function unknownFields(config: Config, entries: readonly unknown[]): Localized[] {
  return entries.flatMap((entry, index) => {
    const field = Object.keys(entry as object).find((key) => !Object.hasOwn(ownRuleSchema.shape, key));
    if (field === undefined) return [];
    const name = `guard.rules[${index}].${field}`;
    return localized(`"${name}" in ${config.file} is not a known field.`, `${config.file} 中的“${name}”不是已知字段。`);
  });
}

const rescueNote = (file: string, count: number): Localized =>
  localized(
    `${file} has lost ${count} of your own rules. They still hold, from Hooktray's copy, until you remove them in the Guard view or correct "guard.rules".`,
    `${file} 丢失了 ${count} 条你自己的规则。它们仍按 Hooktray 保存的副本生效，直到你在防护视图中删除它们或修正“guard.rules”。`,
  );

const rulebooks = new WeakMap<Stored, Rulebook>();

export function readRulebook(config: Config): Rulebook {
  const { values, problems: damaged } = config.inspect(guardSection);
  const known = rulebooks.get(values);
  if (known) return known;
  const problems = [...damaged];
  const usable = <T>(key: 'rules' | 'exceptions', read: (entry: unknown) => T): T[] =>
    values[key].flatMap((entry, index) => {
      try {
        return [read(entry)];
      } catch (error) {
        const [name, { en, zh }] = [`guard.${key}[${index}]`, textOf(error)];
        problems.push(
          localized(`"${name}" in ${config.file} is ignored. ${en}`, `已忽略 ${config.file} 中的“${name}”。${zh}`),
        );
        return [];
      }
    });
  const rules = usable('rules', readRule);
  // A rule counts as deleted only if the list is valid. A missing list may be an emptied file or a misspelt key.
  const isSound = values.rules !== guardSection.defaults.rules && rules.length === values.rules.length;
  const lost = isSound ? [] : lostRules(config, rules);
  if (isSound) problems.push(...unknownFields(config, values.rules));
  if (lost.length > 0) problems.push(rescueNote(config.file, lost.length));
  rules.push(...lost);
  if (isSound || rules.length > lost.length) keepRules(config, rules);
  const exceptions = usable('exceptions', (entry) => {
    const exception = parsed(exceptionSchema.safeParse(entry));
    checkPattern(exception.pattern);
    return exception;
  });
  const rescued = lost.map((rule) => ownRuleSchema.parse(rule));
  const rulebook = { ...values, rules, rescued, exceptions, problems };
  rulebooks.set(values, rulebook);
  return rulebook;
}

/** A folder in config.json may be written with `~`, through a symlink, or in another letter case. */
function sameFolderTest(repository: string): (folder: string) => boolean {
  const answers = new Map([[repository, true]]);
  return (folder) => {
    const path = resolve(expandHome(folder, homedir()));
    const isSame = answers.get(folder) ?? (repository !== '' && relative(realPath(path), realPath(repository)) === '');
    answers.set(folder, isSame);
    return isSame;
  };
}

function buildPolicy(rulebook: Rulebook, repository: string): Policy {
  const isHere = sameFolderTest(repository);
  const holds = ({ project }: { project?: string }): boolean => project === undefined || isHere(project);
  const levels = new Map([
    ...Object.entries(rulebook.levels),
    ...Object.entries(rulebook.projectLevels).flatMap(([project, own]) => (isHere(project) ? Object.entries(own) : [])),
    // The Guard view writes the path in exactly this spelling, so that entry wins.
    ...Object.entries(rulebook.projectLevels[repository] ?? {}),
  ]);
  // A project's rule replaces a global one with the same pattern.
  const held = rulebook.rules.filter(holds).sort((a, b) => Number('project' in a) - Number('project' in b));
  const own = new Map(held.map((rule) => [rule.id, rule]));
  const levelOf = (id: string): Level =>
    levels.get(id) ?? (isBuiltIn(id) ? BUILT_IN_RULES[id].level : (own.get(id)?.level ?? 'off'));
  const active = [...own.values()].filter(({ id }) => levelOf(id) !== 'off');
  const exceptions = new Map<string, string[]>();
  const exceptedCalls = new Set<string>();
  for (const { rule, pattern, call } of rulebook.exceptions.filter(holds)) {
    if (call !== undefined) {
      exceptedCalls.add(call);
      continue;
    }
    exceptions.set(rule, [
      ...(exceptions.get(rule) ?? []),
      markWildcards(withSlashes(pattern).replaceAll(MASK, escapeWildcards(MASK))),
    ]);
  }
  return {
    levelOf,
    pathRules: active.filter(({ kind }) => kind === 'path'),
    commandRules: active.filter(({ kind }) => kind === 'command'),
    exceptions,
    exceptedCalls,
  };
}

const policies = new WeakMap<Rulebook, Map<string, Policy>>();

export function policyFor(rulebook: Rulebook, repository: string): Policy {
  const byRepository = policies.get(rulebook) ?? new Map<string, Policy>();
  const policy = byRepository.get(repository) ?? buildPolicy(rulebook, repository);
  policies.set(rulebook, byRepository.set(repository, policy));
  return policy;
}
