import { type JsonObject, stringAt } from '../../../lib/text/json-value';
import { listAt } from '../hook-list';
import { type Run, readsPayload, type ShellFacts, shellFacts } from './shell-facts';

export type ScriptLanguage = 'sh' | 'bash' | 'node' | 'python' | 'other';

export interface Interpreter {
  /** As written. */
  program: string;
  language: ScriptLanguage;
}

export interface ScriptUse {
  /** As written, variables included, after the folder of an earlier `cd`. */
  path: string;
  /** Absent when the file is started directly, by its first line. */
  interpreter?: Interpreter;
  /** The hook may work even if this file is missing or faulty now. */
  isConditional: boolean;
  hasArguments: boolean;
  /** Its standard input is the event. */
  getsPayload: boolean;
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
  [/^(?:python[\d.w]*|py|zsh|ruby|perl|php|bun|deno|tsx|uv|pwsh|powershell|source|\.)$/, 'other'],
];
const PREFIXES = new Set(['exec', 'env', 'command', 'nohup', 'npx', 'bunx']);

export const isRelative = (path: string): boolean => !/^(?:[/\\~$`%{]|[A-Za-z]:)/.test(path);

const programName = (path: string): string => path.replace(/^.*[\\/]|\.exe$/gis, '');

export function interpreterOf(program: string): Interpreter | undefined {
  const name = programName(program);
  const language = INTERPRETERS.find(([pattern]) => pattern.test(name))?.[1];
  return language && { program, language };
}

/** From the program on, past `env -u NAME A=1` and the like. */
export function withoutPrefixes(words: string[]): string[] {
  const isProgram = (word: string, n: number): boolean =>
    !PREFIXES.has(programName(word)) && !/^\w+=|^-/.test(word) && !/^(?:-[uCp]|--package)$/.test(words[n - 1] ?? '');
  return words.slice(Math.max(0, words.findIndex(isProgram)));
}

/** A file's name, but no address or package such as `https://…` and `jsr:…`. */
const SCRIPT_NAME = /^(?!-|[a-z]{2,}:).*\.(?:sh|bash|zsh|[cm]?[jt]s|py|rb|pl|php|ps1)$/;
const TAKES_CODE = /^-(?:[a-z]?[cemp]|-eval|-print|Command)$/;
const PRELOADS = /^(?:-r|--require|--import|--loader|--preload)$/;

function scriptOf(words: string[]): Omit<ScriptUse, 'getsPayload'> | undefined {
  // Most commands name no file.
  if (!words.some((word) => /[./\\]/.test(word))) return undefined;
  const [program = '', ...args] = withoutPrefixes(words);
  if (words[0] === 'command' && /^-[vV]$/.test(words[1] ?? '')) return undefined;
  const interpreter = interpreterOf(program);
  // After npx, a slash is part of a package's name.
  if (!interpreter)
    return /[\\/]./.test(program) && !/^\\\w+$/.test(program) && !words.some((word) => /\b(?:npx|bunx)$/.test(word))
      ? { path: program, isConditional: false, hasArguments: args.length > 0 }
      : undefined;
  const operands = args.filter((word, n) => !/^(?:-|run$)/.test(word) && !PRELOADS.test(args[n - 1] ?? ''));
  const path = operands.find((word) => SCRIPT_NAME.test(word));
  const flags = args.slice(0, args.indexOf(path ?? ''));
  if (flags.some((word) => TAKES_CODE.test(word) || (word === '-s' && interpreter.language.endsWith('sh'))))
    return undefined;
  // The shell looks for such a name on the PATH.
  if (program === '.' && !path?.includes('/')) return undefined;
  // After another operand, as in `uv run ruff check a.py`, it may be that program's input, or lie in another folder.
  return path
    ? { path, interpreter, isConditional: path !== operands[0] && isRelative(path), hasArguments: args.at(-1) !== path }
    : undefined;
}

/** A script that is run after one of these may not be reached, or may have just been made. */
const MAY_PREPARE = /^(?:exit|make|go|cargo|npm|pnpm|yarn|tsc|pip3?|cp|mv|ln|curl|wget|tar|unzip|chmod)$/;

function scriptsOf(command: string, runs: Run[], layers: ShellFacts[]): ScriptUse[] {
  const scripts: ScriptUse[] = [];
  let folder: string | undefined;
  let lasting: string | undefined;
  let isPrepared = false;
  for (const run of runs) {
    const { words, isConditional, isInSubshell } = run;
    if (!isInSubshell) folder = lasting;
    if (words[0] === 'cd' || words[0] === 'pushd') folder = words[1] ?? '~';
    if (!isInSubshell) lasting = folder;
    const script = scriptOf(words);
    isPrepared ||= MAY_PREPARE.test(words[0] ?? '');
    if (!script) continue;
    // A folder that is itself relative is not known, and `$PWD` says so.
    const start =
      folder === undefined || !isRelative(script.path) ? '' : `${isRelative(`${folder}/`) ? '$PWD' : folder}/`;
    // A command that names the file before it runs it may be making it.
    const isNamedTwice = command.indexOf(script.path) !== command.lastIndexOf(script.path);
    const variable = /^\$\{?(\w+)/.exec(start + script.path)?.[1] ?? '';
    const isMoved = layers.some(({ assigned }) => assigned.has(variable));
    if (layers.some(({ backslashPaths }) => backslashPaths.includes(script.path)) && script.path[0] !== '%') continue;
    scripts.push({
      ...script,
      path: start + script.path,
      getsPayload: layers.every((layer) => !layer.runs.includes(run) || readsPayload(run, layer)),
      isConditional: isConditional || script.isConditional || isNamedTwice || isPrepared || isMoved,
    });
  }
  return scripts;
}

function inlineScript({ words }: Run): string | undefined {
  if (words.length < 3 || !words.some((word) => /^-[a-z]*c$/.test(word))) return undefined;
  const [program = '', flag = '', script] = withoutPrefixes(words);
  return /^(?:ba|da|z)?sh$/.test(programName(program)) && /^-[a-z]*c$/.test(flag) ? script : undefined;
}

function read(handler: JsonObject): HookReading {
  const isPowerShell = handler.shell === 'powershell' && handler.args === undefined;
  const command = handler.type === 'command' && !isPowerShell ? stringAt(handler, 'command') : undefined;
  if (command === undefined) return { layers: [], runs: [], scripts: [] };
  const shell = handler.args === undefined ? shellFacts(command) : undefined;
  const own: Run[] = shell?.runs ?? [
    { words: [command, ...listAt(handler, ['args']).map(String)], isConditional: false, feed: 'stdin' },
  ];
  const inner = own.flatMap((run) => inlineScript(run) ?? []).map(shellFacts);
  const runs = [...own, ...inner.flatMap((facts) => facts.runs)];
  const layers = shell ? [shell, ...inner] : inner;
  return { shell, layers, runs, scripts: scriptsOf(command, runs, layers) };
}

const READINGS_KEPT = 5_000;
const readings = new Map<string, HookReading>();

/** What a command handler would run. Readings are kept, since an edit leaves nearly all of a file's hooks alone. */
export function readHook(handler: JsonObject): HookReading {
  const { type, shell, command, args } = handler;
  const isPlain = type === 'command' && shell === undefined && args === undefined && typeof command === 'string';
  const key = isPlain ? ` ${command}` : JSON.stringify([type, shell, command, args]);
  const known = readings.get(key);
  if (known) return known;
  const reading = read(handler);
  if (readings.size >= READINGS_KEPT) readings.clear();
  readings.set(key, reading);
  return reading;
}
