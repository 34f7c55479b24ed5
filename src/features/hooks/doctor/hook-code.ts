import { interpreterOf, type ScriptLanguage, withoutPrefixes } from './hook-reading';
import { type Run, readsPayload, type ShellFacts } from './shell-facts';

/** A piece of what a hook runs: its command line, a program written inside that, or a script. */
export interface Code {
  language: 'shell' | 'node' | 'python';
  /** Its comments are blanked out, so that offsets hold. */
  text: string;
  shell?: ShellFacts;
  /** Its standard input is the event. */
  getsPayload: boolean;
}

const STRINGS = String.raw`'[^'\n]*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|\\.`;
/** Strings come first, so that a `#` or `//` inside one stays. A docstring counts as a comment. */
const HASH_COMMENTS = new RegExp(String.raw`(^[ \t]*"""[^]*?"""|(?<!\S)#.*)|${STRINGS}`, 'gm');
const SLASH_COMMENTS = new RegExp(String.raw`((?<!\S)\/\/.*|(?<!\S)\/\*[^]*?(?:\*\/|(?![^])))|${STRINGS}`, 'gm');

export function withoutComments(text: string, language: ScriptLanguage | Code['language'] | undefined): string {
  if (!/#|\/[/*]|"""/.test(text)) return text;
  const comments = language === 'node' ? SLASH_COMMENTS : HASH_COMMENTS;
  return text.replace(comments, (whole, comment?: string) =>
    comment === undefined ? whole : ' '.repeat(whole.length),
  );
}

/** JavaScript or Python, by the program or by the file's name. */
export function programLanguage(...names: string[]): 'node' | 'python' | undefined {
  if (names.some((name) => /(?:^|[\\/])(?:node|bun|deno|tsx)(?:\.exe)?$|\.[cm]?[jt]s$/.test(name))) return 'node';
  return names.some((name) => /(?:^|[\\/])(?:python[\d.w]*|py)(?:\.exe)?$|\.py$/.test(name)) ? 'python' : undefined;
}

export const programCode = (text: string, language: 'node' | 'python', getsPayload: boolean): Code => ({
  language,
  text: withoutComments(text, language),
  getsPayload,
});

/** The text that a command hands to an interpreter, as in `node -e TEXT` or `bash -c TEXT`. */
export function inlineText({ words }: Run): { program: string; text: string; args: string[] } | undefined {
  const flag = words.findIndex((word) => /^-(?:[a-z]*[cep]|-eval|-print)$/.test(word));
  if (flag < 0) return undefined;
  const [[program = ''], text] = [withoutPrefixes(words), words[flag + 1]];
  return text !== undefined && interpreterOf(program) ? { program, text, args: words.slice(flag + 2) } : undefined;
}

/** The JavaScript and Python that these commands carry. */
export function inlinePrograms(runs: Run[], shell?: ShellFacts): Code[] {
  return runs.flatMap((run) => {
    const inline = inlineText(run);
    const language = inline && programLanguage(inline.program);
    return language ? programCode(inline.text, language, !shell || readsPayload(run, shell)) : [];
  });
}

const codeOfShell = new WeakMap<ShellFacts, Code[]>();

/** A shell text, and the programs inside it. */
export function shellCode(shell: ShellFacts): Code[] {
  const code = codeOfShell.get(shell) ?? [
    { language: 'shell', text: withoutComments(shell.source, 'shell'), shell, getsPayload: true },
    ...inlinePrograms(shell.runs, shell),
  ];
  codeOfShell.set(shell, code);
  return code;
}
