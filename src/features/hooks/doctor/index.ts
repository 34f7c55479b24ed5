import type { Node } from 'jsonc-parser';
import { HANDLER_SHAPES, type HandlerType } from '../../../agents/claude/handler-fields';
import { isOwnHandler } from '../../../agents/claude/own-handlers';
import { jsonTree, nodeAt, positionsIn, tryJsonObject } from '../../../lib/text/json-document';
import { isJsonObject, type JsonObject } from '../../../lib/text/json-value';
import { type Localized, localized } from '../../../lib/text/localized';
import { Problem } from '../../../lib/text/problem';
import type { CheckedHook, OwnHook } from './checked-hook';
import { entriesIn, guessType } from './entries';
import { type FileContext, type Finding, type Issue, issue } from './finding';
import { handlerIssues } from './handler-rules';
import { readHook } from './hook-reading';
import { matcherIssues } from './matcher-rules';
import { settingIssues } from './setting-rules';
import { handlerShape, matcherShape, shapeIssues } from './shape-rules';
import { commentsAndCommas, duplicateKeys, mayRepeatKeys, syntaxIssue } from './syntax-rules';

export const MAX_SETTINGS_LENGTH = 8_000_000;

/** Gives each issue its place in the text, and puts them in the text's order. */
export function locate(text: string, issues: Issue[], root?: Node): Finding[] {
  if (issues.length === 0) return [];
  const tree = root ?? jsonTree(text).root;
  const positionOf = positionsIn(text);
  const spanOf = ({ path, onKey }: Issue): { offset: number; length: number } => {
    for (let length = path.length; length >= 0; length--) {
      const node = nodeAt(tree, path.slice(0, length));
      if (!node) continue;
      const key = node.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
      // A whole object underlined would hide the marks inside it.
      return (onKey || node.children ? key : node) ?? { offset: node.offset, length: node.children ? 1 : node.length };
    }
    return { offset: 0, length: 1 };
  };
  return issues
    .map((entry) => {
      const { onKey: _, span, ...rest } = entry;
      const { offset, length } = span ?? spanOf(entry);
      return { ...rest, offset, length, ...positionOf(offset) };
    })
    .sort((a, b) => a.offset - b.offset);
}

interface Loading {
  /** Absent if the text cannot be read even without its comments and trailing commas. */
  settings?: JsonObject;
  /** The text is strict JSON. */
  isPlain?: boolean;
  issues: Issue[];
}

/** All that decides whether the client loads the file, and which entries it drops. */
function load(text: string, context: FileContext): Loading {
  const strict = tryJsonObject(text);
  const lenient = strict ? { issues: [], text } : commentsAndCommas(text);
  const settings = strict ?? tryJsonObject(lenient.text);
  if (settings) {
    return {
      settings,
      isPlain: strict !== undefined,
      issues: [...lenient.issues, ...settingIssues(settings, context), ...shapeIssues(settings)],
    };
  }
  const { errors } = jsonTree(lenient.text);
  const broken =
    errors.length > 0
      ? syntaxIssue(text, errors)
      : issue(
          'invalid-json',
          'fatal',
          [],
          ['The file must hold one JSON object ({ … }).', '文件内容必须是一个 JSON 对象（{ … }）。'],
        );
  return { issues: [...lenient.issues, broken] };
}

function withinLimits<T>(text: string, work: () => T): T {
  try {
    if (text.length <= MAX_SETTINGS_LENGTH) return work();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Problem('The file is nested too deeply to check.', '文件嵌套过深，无法检查。');
  }
  const limit = MAX_SETTINGS_LENGTH / 1e6;
  throw new Problem(
    `The file is larger than ${limit} MB, which is too large to check.`,
    `文件超过 ${limit} MB，无法检查。`,
  );
}

/** Why the client would skip this settings file. Empty if it loads. */
export function skipReasons(text: string): Localized[] {
  return withinLimits(text, () => {
    const fatal = load(text, { scope: 'user' }).issues.filter(({ severity }) => severity === 'fatal');
    return locate(text, fatal).map(({ line, message }) =>
      localized(`Line ${line}: ${message.en}`, `第 ${line} 行：${message.zh}`),
    );
  });
}

/** A handler without the fields that the client rejects, so that they hide no other fault. Nothing if it needs them. */
function soundPartOf(written: JsonObject): { handler: JsonObject; type: HandlerType } | undefined {
  const type = guessType(written);
  if (!type) return undefined;
  const { required, fields } = HANDLER_SHAPES[type];
  const isSound = ([field, value]: [string, unknown]): boolean =>
    !Object.hasOwn(fields, field) || fields[field]?.accepts(value) === true;
  const handler: JsonObject = { ...Object.fromEntries(Object.entries(written).filter(isSound)), type };
  return required.every((field) => handler[field] !== undefined) ? { handler, type } : undefined;
}

export interface Diagnosis {
  findings: Finding[];
  /** The handlers that have something to run, for the checks that need the disk. */
  checkedHooks: CheckedHook[];
  /** Hooktray's own handlers, which are not among `checkedHooks`. */
  ownHooks: OwnHook[];
  root?: Node;
}

/** Everything that can be told from the text alone. */
export function diagnose(text: string, given: FileContext): Diagnosis {
  return withinLimits(text, () => {
    const { settings, issues, isPlain } = load(text, given);
    // The syntax tree costs more than all the rules, and a sound file needs none.
    const { root, errors } =
      isPlain && !mayRepeatKeys(text, settings) ? { root: undefined, errors: [] } : jsonTree(text);
    const own = Object.keys(isJsonObject(settings?.env) ? settings.env : {});
    const context = { ...given, variables: new Set([...(given.variables ?? []), ...own]) };
    const checkedHooks: CheckedHook[] = [];
    const ownHooks: OwnHook[] = [];
    const found = [issues, root && errors.length === 0 ? duplicateKeys(text, root) : []];
    for (const entry of entriesIn(settings)) {
      const { event, path, matcherPath, group, isInPlace } = entry;
      const matcher = typeof entry.matcher === 'string' ? entry.matcher : undefined;
      if (group) found.push(matcherIssues(event, matcher, matcherPath, group));
      // The shape of an entry that is in place has been judged with the file's.
      if (!isInPlace)
        found.push(handlerShape(entry.handler, path), group ? matcherShape(entry.matcher, matcherPath) : []);
      const sound = soundPartOf(entry.handler);
      if (!sound) continue;
      const { handler, type } = sound;
      if (isOwnHandler(handler)) {
        if (isInPlace) ownHooks.push({ handler, path });
        continue;
      }
      const reading = readHook(given.defaultsToPowerShell ? { shell: 'powershell', ...handler } : handler);
      const checked = { event, matcher, handler, type, path, context, ...reading };
      checkedHooks.push(checked);
      found.push(handlerIssues(checked));
    }
    // Values can be edited only once the text is JSON.
    const usable = found
      .flat()
      .map((entry) => (errors.length > 0 && entry.fix && 'edits' in entry.fix ? { ...entry, fix: undefined } : entry));
    return { findings: locate(text, usable, root), checkedHooks, ownHooks, root };
  });
}
