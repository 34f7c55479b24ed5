import { tmpdir } from 'node:os';
import { compileFunction } from 'node:vm';
import type { ScriptLanguage } from './hook-reading';
import type { ScriptFile } from './script-files';

const CHECK_TIMEOUT_MS = 5_000;
const COMPILE_PYTHON = `import sys
try: compile(open(sys.argv[1], 'rb').read(), 'script', 'exec')
except SyntaxError as e: sys.exit('SyntaxError: line %s: %s' % (e.lineno, e.msg))`;

/** Each reads the file and runs none of it. The programs come from PATH, never from the hook. */
const CHECKERS: Partial<Record<ScriptLanguage, [program: string, ...args: string[]]>> = {
  sh: ['sh', '-n'],
  bash: ['bash', '-O', 'extglob', '-n'],
  node: ['node', '--check'],
  python: ['python3', '-I', '-S', '-c', COMPILE_PYTHON],
};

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

async function check({ path, text = '' }: ScriptFile, language: ScriptLanguage): Promise<string | undefined> {
  const [program, ...args] = CHECKERS[language] ?? [];
  if (!program || (language === 'node' && (!/\.[cm]?js$/.test(path) || compilesHere(text)))) return undefined;
  const { execFile } = await import('node:child_process');
  const { PATH, HOME, SystemRoot } = process.env;
  const options = { cwd: tmpdir(), env: { PATH, HOME, SystemRoot }, timeout: CHECK_TIMEOUT_MS };
  const stderr = await new Promise<string>((done) =>
    execFile(program, [...args, path], options, (error, _, output) => done(error ? output : '')),
  );
  // Any other failure, such as a missing checker, says nothing about the script.
  return stderr
    .split('\n')
    .find((line) => /syntax ?error|unexpected EOF/i.test(line))
    ?.replace(`${path}: `, '');
}

const verdicts = new Map<string, { stamp: string; error: Promise<string | undefined> }>();

/** The interpreter's own complaint. It is remembered until the file changes. */
export function syntaxErrorOf(file: ScriptFile, language: ScriptLanguage): Promise<string | undefined> {
  const [key, stamp] = [`${language} ${file.path}`, `${file.stats?.ctimeMs} ${file.stats?.size}`];
  const known = verdicts.get(key);
  const verdict = known?.stamp === stamp ? known : { stamp, error: check(file, language) };
  verdicts.set(key, verdict);
  return verdict.error;
}
