// What is wrong with a person's rules.
import { type Localized, localized } from '../../../lib/text/localized';
import { maskSecrets } from '../../../lib/text/secrets';
import { TOOL_NAMES } from '../matcher';
import { splitCommand } from './command-parts';
import { judge } from './judge';
import { matchesHost, matchesPath, matchesTool, patternOf } from './matching';
import { pathOfRuleForm, toPosix } from './paths';
import { isPlaced, mergeRules, type RuleFile } from './rule-text';
import { PATH_TOOLS } from './syntax';
import type { FindingKind, Place, PlacedRule, RuleEntry, RuleFinding, RuleSet } from './types';
import { excessOf } from './width';

/** Stands for whatever a wildcard may match. Only another wildcard matches it. */
const ANYTHING = '\uFFFC';

const isCommand = ({ rule }: PlacedRule): boolean => rule.tool === 'Bash' && rule.content !== undefined;
const contentOf = ({ rule }: PlacedRule): string => rule.content ?? '';
const isPath = (entry: PlacedRule): boolean => PATH_TOOLS.includes(entry.rule.tool) && contentOf(entry) !== '';

function isFragment(entry: PlacedRule): boolean {
  const content = contentOf(entry).trim();
  if (/^(?:(?:do|then|else|elif|done|fi|esac)(?:$|[\s:;])|EOF(?:$|\s)|__NEW_LINE_)/.test(content)) return true;
  if (!patternOf(entry.rule).isExact) return entry.list === 'allow' && /^for[ :]/.test(content);
  return /^[^\n'"]*<<-? ?['"]?\w+['"]?$/.test(content) || splitCommand(content).obstacles[0]?.kind === 'syntax';
}

/** Rules that the client loads and that no call can match. */
const DEAD_RULES: [test: (entry: PlacedRule, place: Place) => boolean, message: Localized][] = [
  [
    ({ rule }) =>
      !TOOL_NAMES.includes(rule.tool) && TOOL_NAMES.some((it) => it.toLowerCase() === rule.tool.toLowerCase()),
    localized('No tool is spelled like this. Capitals count.', '没有这样拼写的工具。大小写必须一致。'),
  ],
  [
    (entry) => isCommand(entry) && isFragment(entry),
    localized(
      'This is a piece of a loop, a here-document or a quotation, and never a whole command.',
      '这只是循环、here-document 或引号内容的片段，不会是完整的命令。',
    ),
  ],
  [
    (entry) => isCommand(entry) && /^[^'"]*\w:\* +\S/.test(contentOf(entry)) && !/ .*:\* /.test(contentOf(entry)),
    localized(
      ':* works only at the end. Write a space before the * instead.',
      ':* 只能用在末尾。请改为在 * 前加空格。',
    ),
  ],
  [
    (entry) =>
      entry.list === 'allow' &&
      isCommand(entry) &&
      !patternOf(entry.rule).isExact &&
      /^[^'"\\]* (?:&&|\|\|?) /.test(contentOf(entry)),
    localized(
      'A wildcard is matched against each command of a line, never across && or |. Write one rule for each.',
      '通配规则逐条匹配一行中的命令，不会跨越 && 或 |。请为每条命令各写一条规则。',
    ),
  ],
  [
    (entry) => isPath(entry) && entry.rule.tool === 'Write',
    localized(
      'Paths are checked against Edit(…) rules only, which cover Write.',
      '路径只按 Edit(…) 规则检查，它也涵盖 Write。',
    ),
  ],
  [
    (entry) => isPath(entry) && /^[A-Za-z]:\\/.test(contentOf(entry)) && process.platform !== 'win32',
    localized(
      'This is a Windows path. In a rule, C:\\work is written //c/work.',
      '这是 Windows 路径。在规则中，C:\\work 应写成 //c/work。',
    ),
  ],
  [
    (entry, { home }) =>
      isPath(entry) && /^\/.+\//.test(toPosix(home)) && contentOf(entry).startsWith(`${toPosix(home)}/`),
    localized(
      'One slash starts at the project, or at the settings folder. An absolute path starts with two.',
      '单个斜杠表示从项目或设置目录开始。绝对路径要以两个斜杠开头。',
    ),
  ],
];

const EXCESSES = {
  'runs-anything': localized('This lets Claude run any program unasked.', '这会让 Claude 不经询问运行任何程序。'),
  'deletes-anything': localized(
    'This lets Claude delete anything in the working folders unasked.',
    '这会让 Claude 不经询问删除工作目录中的任何内容。',
  ),
  'any-file': localized(
    'This reaches files far outside the project, your keys among them.',
    '这会涉及项目之外的大量文件，包括你的密钥。',
  ),
};

const SECRET = localized(
  'This rule holds a secret. Delete the rule, and replace the secret if the file was ever shared.',
  '此规则含有密钥。请删除该规则；若文件曾被分享，请更换密钥。',
);

const NO_RULES: RuleSet = { allow: [], ask: [], deny: [], folders: [] };

/** Whether `wide` matches every call that `narrow` does. False where that is not certain. */
function includes(wide: PlacedRule, narrow: PlacedRule, place: Place): boolean {
  const [outer, inner] = [wide.rule, narrow.rule];
  if (outer.content === undefined) return !isPath(narrow) && matchesTool(outer, inner.tool.replaceAll('*', ANYTHING));
  if (outer.tool !== inner.tool || inner.content === undefined) return false;
  if (isPath(narrow)) {
    const isSameBase = (wide.scope === 'user') === (narrow.scope === 'user') || !/^\/(?!\/)/.test(inner.content);
    if (outer.content === inner.content && isSameBase) return wide.list === narrow.list || narrow.list === 'allow';
    if (!isSameBase || !outer.content.endsWith('/**') || !/^~?\//.test(inner.content)) return false;
    const path = pathOfRuleForm(inner.content.replaceAll('*', ANYTHING), place);
    return !outer.content.slice(0, -3).includes('*') && matchesPath(wide, outer.tool, path, place);
  }
  if (outer.content === inner.content) return true;
  if (inner.tool === 'WebFetch') return matchesHost(outer, inner.content.slice(7).replaceAll('*', ANYTHING));
  const pattern = patternOf(outer);
  if (inner.tool !== 'Bash' || pattern.isExact || !inner.content.startsWith(pattern.start.trimEnd())) return false;
  if (patternOf(inner).isExact) {
    if (!pattern.matches(inner.content)) return false;
    // An exact rule can allow what a wildcard cannot, such as a whole line or a substitution.
    const call = { name: 'Bash', input: { command: inner.content } };
    return judge(call, { ...NO_RULES, [wide.list]: [wide] }, place).outcome === wide.list;
  }
  const written = inner.content.replace(/:\*$/, ' *');
  const samples = [written, ...(/^[^*]* \*$/.test(written) ? [written.slice(0, -2)] : [])];
  return samples.every((sample) => pattern.matches(sample.replaceAll('*', ANYTHING)));
}

/** Whether a rule applies wherever another does. A shared file also serves people who lack the other files. */
const reaches = (wide: RuleEntry, narrow: RuleEntry): boolean =>
  wide.file === narrow.file || (narrow.scope === 'local' && wide.scope !== 'local');

const named = (rule: RuleEntry, from: RuleEntry): string =>
  `${maskSecrets(rule.text)} (${rule.file === from.file ? '' : `${rule.file}, `}`;

function ownFinding(entry: RuleEntry, place: Place): [FindingKind, Localized] | undefined {
  const plain = entry.rule?.content ?? entry.text;
  if (maskSecrets(plain.replace(/:?\*/g, '')) !== plain.replace(/:?\*/g, '')) return ['secret', SECRET];
  if (!isPlaced(entry)) {
    const { en = '', zh = '' } = entry.problem ?? {};
    return ['invalid', localized(`Claude Code skips this rule. ${en}`, `Claude Code 会跳过此规则。${zh}`)];
  }
  const dead = DEAD_RULES.find(([test]) => test(entry, place));
  if (dead) return ['never-matches', dead[1]];
  const excess = entry.list === 'allow' && excessOf(entry.rule);
  return excess ? ['too-wide', EXCESSES[excess]] : undefined;
}

/**
 * At most one finding for each rule. Only allow rules, and repetitions within one list, are removable, so a clean-up
 * can allow nothing new.
 */
export function findingsIn(files: RuleFile[], place: Place): RuleFinding[] {
  const entries = files.flatMap((file) => file.entries);
  const own = new Map(entries.map((entry) => [entry, ownFinding(entry, place)]));
  const rules = mergeRules(files);
  // A rule that should go is no reason to remove another.
  const sound = (list: PlacedRule[]): PlacedRule[] => list.filter((rule) => !own.get(rule));
  const peers = { allow: sound(rules.allow), ask: sound(rules.ask), deny: sound(rules.deny) };
  const order = new Map(entries.map((entry, index) => [entry, index]));

  const relation = (entry: PlacedRule): Omit<RuleFinding, 'entry'> | undefined => {
    const stronger = entry.list === 'allow' ? [peers.deny, peers.ask] : entry.list === 'ask' ? [peers.deny] : [];
    const shadow = stronger
      .flat()
      .find((it) => (entry.scope !== 'user' || /user|managed/.test(it.scope)) && includes(it, entry, place));
    if (shadow) {
      const by = named(shadow, entry);
      const message = localized(
        `This never applies, because the ${shadow.list} rule ${by}line ${shadow.line}) comes first.`,
        `此规则永远不会生效，因为${shadow.list === 'deny' ? '拒绝' : '询问'}规则 ${by}第 ${shadow.line} 行) 优先。`,
      );
      return { kind: 'shadowed', message, isRemovable: entry.list === 'allow' && reaches(shadow, entry) };
    }
    // Of two rules that say the same, the later one is the repetition.
    const isLater = (it: PlacedRule): boolean => (order.get(it) ?? 0) > (order.get(entry) ?? 0);
    const cover = peers[entry.list].find(
      (it) =>
        it !== entry &&
        reaches(it, entry) &&
        includes(it, entry, place) &&
        !(isLater(it) && includes(entry, it, place)),
    );
    if (!cover) return undefined;
    const by = named(cover, entry);
    const message = localized(
      `${by}line ${cover.line}) already covers this.`,
      `${by}第 ${cover.line} 行) 已涵盖此规则。`,
    );
    const isRepetition = cover.text === entry.text && cover.file === entry.file;
    return { kind: 'covered', message, isRemovable: entry.list === 'allow' || isRepetition };
  };

  return entries.flatMap((entry): RuleFinding[] => {
    const [kind, message] = own.get(entry) ?? [];
    const finding =
      kind && message
        ? { kind, message, isRemovable: entry.list === 'allow' && kind !== 'too-wide' }
        : isPlaced(entry) && relation(entry);
    return finding ? [{ ...finding, entry, isRemovable: finding.isRemovable && entry.scope !== 'managed' }] : [];
  });
}
