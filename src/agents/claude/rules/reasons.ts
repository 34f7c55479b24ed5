// Each cause in words.
import { oneLine } from '../../../lib/text/excerpt';
import { type Localized, localized } from '../../../lib/text/localized';
import { maskSecrets } from '../../../lib/text/secrets';
import type { Cause, CauseKind } from './types';

const MAX_SUBJECT_LENGTH = 60;

type Words = [en: string, zh: string];

/** `%s` is the subject and `%r` the rule with its place. `remedy` says what would help where no allow rule can. */
const CAUSES: Record<CauseKind, { reason: Words; remedy?: Words }> = {
  'deny-rule': { reason: ['The deny rule %r matches.', '匹配了拒绝规则 %r。'] },
  'ask-rule': {
    reason: ['The ask rule %r matches.', '匹配了询问规则 %r。'],
    remedy: [
      'An ask rule beats every allow rule. Narrow or delete it.',
      '询问规则优先于所有允许规则。请缩小或删除它。',
    ],
  },
  'allow-rule': { reason: ['The allow rule %r matches.', '匹配了允许规则 %r。'] },
  'read-only': { reason: ['It only reads, within the working folders.', '它只在工作目录内读取。'] },
  'accepts-edits': { reason: ['Edits in the working folders are accepted.', '工作目录内的编辑已被自动接受。'] },
  'no-rule': { reason: ['No rule allows %s.', '没有规则允许 %s。'] },
  outside: {
    reason: ['%s is outside the working folders.', '%s 在工作目录之外。'],
    remedy: [
      'Add the folder with /add-dir, or to additionalDirectories in the settings.',
      '请用 /add-dir 添加该目录，或写入设置中的 additionalDirectories。',
    ],
  },
  redirection: { reason: ['Redirecting to %s needs an Edit rule.', '重定向到 %s 需要一条 Edit 规则。'] },
  protected: {
    reason: ['%s is a path that Claude Code protects.', '%s 是 Claude Code 保护的路径。'],
    remedy: [
      'Claude Code asks before every write there. Keep files that change often somewhere else.',
      'Claude Code 每次写入该处都会询问。请把经常修改的文件放到别处。',
    ],
  },
  substitution: {
    reason: ['%s is expanded only when it runs, so no wildcard covers it.', '%s 运行时才展开，通配规则无法覆盖。'],
    remedy: [
      'Put the line in a script and allow that, or tell Claude in CLAUDE.md to run the inner command first.',
      '请把这行命令放进脚本并允许该脚本，或在 CLAUDE.md 中让 Claude 先单独运行内层命令。',
    ],
  },
  variable: {
    reason: ['The value of %s is not known, so no wildcard covers it.', '%s 的值未知，通配规则无法覆盖。'],
    remedy: [
      'Put the line in a script and allow that, or tell Claude in CLAUDE.md to write values out.',
      '请把这行命令放进脚本并允许该脚本，或在 CLAUDE.md 中让 Claude 直接写出值。',
    ],
  },
  group: {
    reason: ['No wildcard covers commands in brackets or braces.', '通配规则无法覆盖括号或花括号中的命令。'],
    remedy: [
      'Tell Claude in CLAUDE.md to run commands without subshells.',
      '请在 CLAUDE.md 中让 Claude 不要使用子 shell。',
    ],
  },
  background: {
    reason: ['No wildcard covers a command that is left running with &.', '通配规则无法覆盖用 & 放到后台的命令。'],
    remedy: [
      'Tell Claude in CLAUDE.md to use the Bash tool’s run_in_background instead of &.',
      '请在 CLAUDE.md 中让 Claude 使用 Bash 工具的 run_in_background，而不是 &。',
    ],
  },
  syntax: {
    reason: ['The command cannot be parsed.', '无法解析该命令。'],
    remedy: ['Put the line in a script and allow that.', '请把这行命令放进脚本并允许该脚本。'],
  },
  'cd-git': {
    reason: ['cd and git in one line are always asked about.', '同一行中同时出现 cd 和 git 时总会询问。'],
    remedy: [
      'Tell Claude in CLAUDE.md to run git from where it is, without cd.',
      '请在 CLAUDE.md 中让 Claude 直接运行 git，不要先 cd。',
    ],
  },
  'cd-write': {
    reason: ['Writing a file after cd is always asked about.', 'cd 之后写入文件总会询问。'],
    remedy: [
      'Tell Claude in CLAUDE.md to write whole paths instead of cd.',
      '请在 CLAUDE.md 中让 Claude 写完整路径，不要用 cd。',
    ],
  },
  'cd-twice': {
    reason: ['A line that changes folder twice is always asked about.', '一行中两次切换目录总会询问。'],
    remedy: ['Tell Claude in CLAUDE.md to use one cd in a line.', '请在 CLAUDE.md 中让 Claude 每行只用一次 cd。'],
  },
  options: {
    reason: [
      'The options of %s can change files, so no wildcard covers it.',
      '%s 的选项可能修改文件，通配规则无法覆盖。',
    ],
    remedy: ['Put the line in a script and allow that.', '请把这行命令放进脚本并允许该脚本。'],
  },
  question: { reason: ['Questions and plans always go to you.', '提问和计划总会交给你。'] },
  guard: {
    reason: ['Hooktray’s guard asked.', '由 Hooktray 的防护发起询问。'],
    remedy: [
      'Add an exception in the Guard view, or change that rule’s level.',
      '请在“防护”视图中添加例外，或调整该规则的级别。',
    ],
  },
  mode: { reason: ['In the mode %s, the rules alone do not decide.', '在 %s 模式下，结果不只取决于规则。'] },
  unexplained: {
    reason: ['Your rules do not explain this request.', '现有规则无法解释此请求。'],
    remedy: [
      'Another hook, a command-line option or a check of Claude Code’s own may ask. The terminal’s dialog says which.',
      '可能是其他钩子、命令行选项或 Claude Code 自身的检查在询问。终端的对话框会说明原因。',
    ],
  },
  unknown: {
    reason: ['Hooktray cannot tell what Claude Code does with this.', 'Hooktray 无法判断 Claude Code 会如何处理。'],
  },
};

const short = (text: string): string => oneLine(maskSecrets(text), MAX_SUBJECT_LENGTH);

/** One sentence, with secrets masked. */
export function reasonOf({ kind, subject = '', rule }: Cause, shortPath = (path: string): string => path): Localized {
  const fill = (words: string, open: string, close: string): string =>
    words.replace(/%[sr]/g, (mark) =>
      mark === '%r' && rule
        ? `${short(rule.text)}${open}${shortPath(rule.file)}:${rule.line}${close}`
        : `“${short(subject)}”`,
    );
  const [en, zh] = CAUSES[kind].reason;
  return localized(fill(en, ' (', ')'), fill(zh, '（', '）'));
}

export function remedyOf(kind: CauseKind): Localized | undefined {
  const { remedy } = CAUSES[kind];
  return remedy && localized(...remedy);
}
