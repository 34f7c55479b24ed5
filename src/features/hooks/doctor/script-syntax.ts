import { tmpdir } from 'node:os';
import { compileFunction } from 'node:vm';
import { runProgram } from '../../../lib/system/run-program';
import { checkerFor } from './checkers';
import type { Interpreter } from './hook-reading';
import type { ScriptFile } from './script-files';

const CHECK_TIMEOUT_MS = 5_000;

export interface Complaint {
  text: string;
  /** False if it comes from another build of the interpreter than the hook's, which may know less syntax. */
  isSure: boolean;
}

/** Spares starting Node for the many scripts that compile here once their imports and exports are gone. */
function compilesHere(text: string): boolean {
  const body = text
    .replace(/^#!.*/, '')
    .replace(/^import\s[^'"();]*['"][^'"\n]*['"];?/gm, '')
    .replace(/^export\s+(?:default\s+)?(?=async|function|class|const|let|var)/gm, '')
    .replaceAll('import.meta', 'importMeta');
  try {
    return Boolean(compileFunction(`return async () => {${body}\n}`));
  } catch {
    return false;
  }
}

async function check({ path, text = '' }: ScriptFile, interpreter: Interpreter): Promise<Complaint | undefined> {
  if (interpreter.language === 'node' && (!/\.[cm]?js$/.test(path) || compilesHere(text))) return undefined;
  const checker = checkerFor(interpreter);
  if (!checker) return undefined;
  const { PATH, HOME, SystemRoot } = process.env;
  const options = { cwd: tmpdir(), env: { PATH, HOME, SystemRoot }, timeoutMs: CHECK_TIMEOUT_MS };
  const { code, stderr } = await runProgram(checker.program, [...checker.args, path], options);
  if (code === 0) return undefined;
  // Any other failure, such as a checker that cannot start, says nothing about the script.
  const line = stderr.split(/\r?\n/).find((candidate) => /syntax ?error|unexpected EOF/i.test(candidate));
  if (line === undefined) return undefined;
  const complaint = line.replace(`${path}: `, '');
  return { text: checker.isSure ? complaint : `${complaint} (${checker.program})`, isSure: checker.isSure };
}

const verdicts = new Map<string, { stamp: string; complaint: Promise<Complaint | undefined> }>();

/** The interpreter's own complaint. It is remembered until the file changes. */
export function syntaxErrorOf(file: ScriptFile, interpreter: Interpreter): Promise<Complaint | undefined> {
  const [key, stamp] = [`${interpreter.program} ${file.path}`, `${file.stats?.ctimeMs} ${file.stats?.size}`];
  const known = verdicts.get(key);
  const verdict = known?.stamp === stamp ? known : { stamp, complaint: check(file, interpreter) };
  verdicts.set(key, verdict);
  return verdict.complaint;
}
