import { isAbsolute } from 'node:path';
import { handlerText } from '../hook-list';
import { blockingObjections } from './blocking-rules';
import { bashSyntax, unsetVariables } from './command-rules';
import { type Objection, objection, type Severity } from './finding';
import { languageOf, type ScriptLanguage, type ScriptUse, withoutPrefixes } from './hook-reading';
import { type Folders, type ScriptFile, scriptReader } from './script-files';
import { syntaxErrorOf } from './script-syntax';
import { type ShellFacts, shellFacts } from './shell-facts';
import type { Subject } from './subject';

const CHECKS_AT_ONCE = 8;
const TESTS_FOR_FILE = /(?:\[|\btest)\s+(?:!\s+)?-[efxrs]\s/;

const factsOfFile = new WeakMap<ScriptFile, ShellFacts>();

function languageOfFile(use: ScriptUse, text: string): ScriptLanguage | undefined {
  const shebang = /^#!(.*)/.exec(text)?.[1];
  return use.language ?? (shebang ? languageOf(withoutPrefixes(shebang.trim().split(/\s+/))[0] ?? '') : 'sh');
}

async function judge(subject: Subject, use: ScriptUse, file: ScriptFile): Promise<Objection[]> {
  const { path, stats, text } = file;
  // A file out of its place may be meant for another machine's home folder.
  const isSure = !use.isConditional && (subject.surroundings.scope !== 'loose' || isAbsolute(use.path));
  const report = (
    rule: string,
    en: string,
    zh: string,
    severity: Severity = isSure ? 'error' : 'warning',
  ): Objection[] => [objection(rule, severity, [...subject.path, 'command'], [en, zh])];
  if (!stats?.isFile()) {
    if (TESTS_FOR_FILE.test(handlerText(subject.handler))) return [];
    const exitsTwo = use.language === 'python' || (use.language === 'sh' && subject.surroundings.hasPlainSh);
    const [en, zh] = exitsTwo
      ? [' with exit code 2, which Claude Code reads as "block"', '，退出码为 2，Claude Code 会将其视为“阻止”']
      : ['', ''];
    return report(
      'script-missing',
      `There is no file ${path}, so the hook fails${en}.`,
      `文件 ${path} 不存在，钩子会失败${zh}。`,
    );
  }
  if (!use.language && process.platform !== 'win32' && !(stats.mode & 0o111)) {
    return report(
      'script-not-executable',
      `${path} is not executable, so the hook fails. Run chmod +x on it.`,
      `${path} 不可执行，钩子会失败。请对其运行 chmod +x。`,
    );
  }
  if (text === undefined) return [];
  const language = languageOfFile(use, text);
  const isShell = language === 'sh' || language === 'bash';
  const breaksStart = !use.language && /^#![^\n]*\r\n/.test(text);
  if (process.platform !== 'win32' && (breaksStart || (isShell && text.includes('\r\n')))) {
    const [en, zh] = breaksStart
      ? ['it cannot start', '它无法启动']
      : ['the shell misreads each line', 'shell 会读错每一行'];
    return report(
      'script-crlf',
      `${path} has Windows line endings, so ${en}. Save it with LF.`,
      `${path} 使用 Windows 换行符，${zh}。请改用 LF 保存。`,
    );
  }
  const error = language && (await syntaxErrorOf(file, language));
  if (error) return report('script-syntax', `${path} cannot run: ${error}`, `${path} 无法运行：${error}`);
  const shell = isShell ? (factsOfFile.get(file) ?? shellFacts(text)) : undefined;
  if (shell) factsOfFile.set(file, shell);
  // A script may serve several events and never reach a given line, so what its text suggests is never certain.
  return [
    ...blockingObjections(subject, `${handlerText(subject.handler)}\n${text}`),
    ...(shell ? unsetVariables(subject, [shell]) : []),
    ...[(shell && language === 'sh' && bashSyntax(subject, shell)) || []].flat(),
  ].map(({ message, fix: _, ...rest }) => ({
    ...rest,
    severity: 'warning',
    message: { en: `${path}: ${message.en}`, zh: `${path}：${message.zh}` },
  }));
}

/** Looks at the scripts that hooks run, without running them. */
export async function scriptObjections(subjects: Subject[], folders: Folders): Promise<Objection[]> {
  const read = scriptReader(folders);
  const jobs = subjects.flatMap((subject) => subject.scripts.map((use) => ({ subject, use }))).values();
  const objections: Objection[] = [];
  const work = async (): Promise<void> => {
    for (const { subject, use } of jobs) {
      const file = read(use);
      if (file) objections.push(...(await judge(subject, use, file)));
    }
  };
  await Promise.all(Array.from({ length: CHECKS_AT_ONCE }, work));
  return objections;
}
