import { type JsonObject, stringAt } from '../../../text/json-value';
import { listAt } from '../hook-list';
import { type Run, type ShellFacts, shellFacts } from './shell-facts';

export type ScriptLanguage = 'sh' | 'bash' | 'node' | 'python' | 'other';

export interface ScriptUse {
  /** As written, variables included, after the folder of an earlier `cd`. */
  path: string;
  /** Absent when the file is started directly, by its first line. */
  language?: ScriptLanguage;
  /** The hook may work even if this file is missing or faulty now. */
  isConditional: boolean;
}

export interface HookReading {
  /** Of the command line itself. Absent for exec form and PowerShell. */
  shell?: ShellFacts;
  /** The same, then each script passed with `sh -c` or `bash -c`. */
  layers: ShellFacts[];
  runs: Run[];
  scripts: ScriptUse[];
}

const INTERPRETERS: [RegExp, ScriptLanguage][] = [
  [/^(?:sh|dash)$/, 'sh'],
  [/^bash$/, 'bash'],
  [/^node$/, 'node'],
  [/^python3$/, 'python'],
  [/^(?:python[\d.w]*|zsh|ruby|perl|php|bun|deno|tsx|uv|pwsh|powershell|source|\.)$/, 'other'],
];
const PREFIXES = new Set(['exec', 'env', 'command', 'nohup', 'npx', 'bunx']);

export const isRelative = (path: string): boolean => !/^(?:[/~$`%]|[A-Za-z]:)/.test(path);

const programName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function languageOf(program: string): ScriptLanguage | undefined {
  return INTERPRETERS.find(([pattern]) => pattern.test(programName(program)))?.[1];
}

export function withoutPrefixes(words: string[]): string[] {
  return words.slice(
    Math.max(
      0,
      words.findIndex((word) => !PREFIXES.has(programName(word)) && !/^\w+=|^-/.test(word)),
    ),
  );
}

/** A file's name, but no address or package such as `https://…` and `jsr:…`. */
const SCRIPT_NAME = /^(?!-|[a-z]{2,}:).*\.(?:sh|bash|zsh|[cm]?[jt]s|py|rb|pl|php|ps1)$/;
const PRELOADS = /^(?:-r|--require|--import|--loader|--preload)$/;

function scriptOf(words: string[]): ScriptUse | undefined {
  const [program = '', ...args] = withoutPrefixes(words);
  const language = languageOf(program);
  // After npx, a slash is part of a package's name.
  if (!language)
    return program.includes('/') && !words.some((word) => /\b(?:npx|bunx)$/.test(word))
      ? { path: program, isConditional: false }
      : undefined;
  if (args.some((word) => /^-(?:[a-z]?[cemp]|-eval|-print|Command)$/.test(word))) return undefined;
  const operands = args.filter((word, n) => !/^(?:-|run$)/.test(word) && !PRELOADS.test(args[n - 1] ?? ''));
  const path = operands.find((word) => SCRIPT_NAME.test(word));
  // After another operand, as in `uv run ruff check a.py`, it may be that program's input, or lie in another folder.
  return path ? { path, language, isConditional: path !== operands[0] && isRelative(path) } : undefined;
}

function inlineScript({ words }: Run): string | undefined {
  const [program = '', flag = '', script] = withoutPrefixes(words);
  return /^(?:ba|da|z)?sh$/.test(programName(program)) && /^-[a-z]*c$/.test(flag) ? script : undefined;
}

function read(handler: JsonObject): HookReading {
  const command =
    handler.type === 'command' && handler.shell !== 'powershell' ? stringAt(handler, 'command') : undefined;
  if (command === undefined) return { layers: [], runs: [], scripts: [] };
  const shell = handler.args === undefined ? shellFacts(command) : undefined;
  const own = shell?.runs ?? [{ words: [command, ...listAt(handler, ['args']).map(String)], isConditional: false }];
  const inner = own.flatMap((run) => inlineScript(run) ?? []).map(shellFacts);
  const runs = [...own, ...inner.flatMap((facts) => facts.runs)];
  const scripts: ScriptUse[] = [];
  let folder: string | undefined;
  for (const { words, isConditional } of runs) {
    if (words[0] === 'cd' || words[0] === 'pushd') folder = words[1] ?? '~';
    const script = scriptOf(words);
    if (!script) continue;
    // A folder that is itself relative is not known, and `$PWD` says so.
    const start =
      folder === undefined || !isRelative(script.path) ? '' : `${isRelative(`${folder}/`) ? '$PWD' : folder}/`;
    // A command that names the file before it runs it may be making it.
    const isNamedTwice = command.indexOf(script.path) !== command.lastIndexOf(script.path);
    scripts.push({
      ...script,
      path: start + script.path,
      isConditional: isConditional || script.isConditional || isNamedTwice,
    });
  }
  return { shell, layers: shell ? [shell, ...inner] : inner, runs, scripts };
}

const READINGS_KEPT = 5_000;
const readings = new Map<string, HookReading>();

/** What a command handler would run. Readings are kept, since an edit leaves nearly all of a file's hooks alone. */
export function readHook(handler: JsonObject): HookReading {
  const key = JSON.stringify([handler.type, handler.shell, handler.command, handler.args]);
  const reading = readings.get(key) ?? read(handler);
  if (readings.size >= READINGS_KEPT) readings.clear();
  readings.set(key, reading);
  return reading;
}

export const hasReadCommands = (): boolean => [...readings.values()].some(({ shell }) => shell);
