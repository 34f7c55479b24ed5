import { isAbsolute } from 'node:path';
import { handlerText } from '../hook-list';
import { blockingIssues } from './blocking-rules';
import type { CheckedHook } from './checked-hook';
import { bashSyntax, unsetVariables } from './command-rules';
import { type Issue, issue, type Severity } from './finding';
import { type Interpreter, interpreterOf, type ScriptUse, withoutPrefixes } from './hook-reading';
import type { ScriptFile, ScriptReader } from './script-files';
import { syntaxErrorOf } from './script-syntax';
import { type ShellFacts, shellFacts } from './shell-facts';

const CHECKS_AT_ONCE = 8;
const TESTS_FOR_FILE = /(?:\[|\btest)\s+(?:!\s+)?-[efxrs]\s/;

const factsOfFile = new WeakMap<ScriptFile, ShellFacts>();

function interpreterOfFile(use: ScriptUse, text: string): Interpreter | undefined {
  const shebang = /^#!(.*)/.exec(text)?.[1];
  const first =
    use.interpreter ?? interpreterOf(shebang ? (withoutPrefixes(shebang.trim().split(/\s+/))[0] ?? '') : 'sh');
  // A script may hand itself to another interpreter before sh reads the rest.
  const next = first?.language === 'sh' && /\bexec"? +"?([\w./-]+)[^\n]{0,80}"\$0"/.exec(text)?.[1];
  return next ? interpreterOf(next) : first;
}

async function judge(checked: CheckedHook, use: ScriptUse, file: ScriptFile): Promise<Issue[]> {
  const { path, stats, text } = file;
  // A settings file that is not where the client reads it may be meant for another machine's home folder.
  const isSure = !use.isConditional && (checked.context.scope !== 'loose' || isAbsolute(use.path));
  const report = (rule: string, en: string, zh: string, severity: Severity = isSure ? 'error' : 'warning'): Issue[] => [
    issue(rule, severity, [...checked.path, 'command'], [en, zh]),
  ];
  if (!stats?.isFile()) {
    if (TESTS_FOR_FILE.test(handlerText(checked.handler))) return [];
    const language = use.interpreter?.language;
    const exitsTwo = language === 'python' || (language === 'sh' && checked.context.hasPlainSh);
    const [en, zh] = exitsTwo
      ? [' with exit code 2, which Claude Code reads as "block"', '，退出码为 2，Claude Code 会将其视为“阻止”']
      : ['', ''];
    return report(
      'script-missing',
      `There is no file ${path}, so the hook fails${en}.`,
      `文件 ${path} 不存在，钩子会失败${zh}。`,
    );
  }
  if (!use.interpreter && process.platform !== 'win32' && !(stats.mode & 0o111)) {
    return report(
      'script-not-executable',
      `${path} is not executable, so the hook fails. Run chmod +x on it.`,
      `${path} 不可执行，钩子会失败。请对其运行 chmod +x。`,
    );
  }
  if (text === undefined) return [];
  if (!use.interpreter && text.startsWith('\uFEFF#!')) {
    return report(
      'script-bom',
      `${path} starts with a byte order mark, which hides its #! line. Save it as UTF-8 without one.`,
      `${path} 以字节顺序标记开头，其 #! 行因此失效。请保存为不带 BOM 的 UTF-8。`,
    );
  }
  const interpreter = interpreterOfFile(use, text);
  const language = interpreter?.language;
  const isShell = language === 'sh' || language === 'bash';
  const breaksStart = !use.interpreter && /^#![^\n]*\r\n/.test(text);
  if (process.platform !== 'win32' && (breaksStart || (isShell && /(?:^|\n)[^#\n]*\r\n/.test(text)))) {
    const [en, zh] = breaksStart
      ? ['it cannot start', '它无法启动']
      : ['the shell misreads each line', 'shell 会读错每一行'];
    return report(
      'script-crlf',
      `${path} has Windows line endings, so ${en}. Save it with LF.`,
      `${path} 使用 Windows 换行符，${zh}。请改用 LF 保存。`,
      // A stray carriage return may be data, as in a here-document.
      isSure && /^[^\n]*\r\n/.test(text) ? 'error' : 'warning',
    );
  }
  const complaint = interpreter && (await syntaxErrorOf(file, interpreter));
  if (complaint) {
    const severity = isSure && complaint.isSure ? 'error' : 'warning';
    return report(
      'script-syntax',
      `${path} cannot run: ${complaint.text}`,
      `${path} 无法运行：${complaint.text}`,
      severity,
    );
  }
  const shell = isShell ? (factsOfFile.get(file) ?? shellFacts(text)) : undefined;
  if (shell) factsOfFile.set(file, shell);
  // A script may serve several events and never reach a given line, so what its text suggests is never certain.
  return [
    ...blockingIssues(checked, {
      text,
      runs: shell?.runs,
      language: /\.[cm]?[jt]s$/.test(path) ? 'node' : language,
    }),
    ...(shell ? unsetVariables(checked, [shell]) : []),
    ...[(shell && language === 'sh' && bashSyntax(checked, shell)) || []].flat(),
  ].map(({ message, fix: _, ...rest }) => ({
    ...rest,
    severity: 'warning',
    message: { en: `${path}: ${message.en}`, zh: `${path}：${message.zh}` },
  }));
}

/** Looks at the scripts that hooks run, without running them. */
export async function scriptIssues(checkedHooks: CheckedHook[], reader: ScriptReader): Promise<Issue[]> {
  const jobs = checkedHooks.flatMap((checked) => checked.scripts.map((use) => ({ checked, use }))).values();
  const issues: Issue[] = [];
  const work = async (): Promise<void> => {
    for (const { checked, use } of jobs) {
      const file = reader.read(use);
      if (file) issues.push(...(await judge(checked, use, file)));
    }
  };
  await Promise.all(Array.from({ length: CHECKS_AT_ONCE }, work));
  return issues;
}
