import { quoteForShell } from '../../lib/text/quote';
import type { Changes } from './types';

/** The shell keeps these for itself, and an attempt to set one would fail every command. */
const RESERVED = /^(E?UID|PPID|BASHOPTS|SHELLOPTS|BASH_VERSINFO|PWD|OLDPWD|IFS|HISTCMD|OPTIND|S?RANDOM|_|path|status)$/;

/** The same in zsh, which is the client's shell on macOS. In bash they are ordinary names. */
const RESERVED_IN_ZSH = new RegExp(
  `^(${[
    'E?GID|USERNAME|ARGC|LINENO|TTYIDLE|KEYBOARD_HACK|ZSH_(EVAL_CONTEXT|SUBSHELL)|zsh_(eval_context|scheduled_events)',
    '(cd|f|mail|man|module_)path|pipestatus|argv|commands|fignore|history(words)?|job(dirs|states|texts)|keymaps',
    '(dis_)?([gs]?aliases|builtins|functions(_source)?|patchars|reswords)|func(stack|(file|source)?trace)',
    'modules|nameddirs|options|parameters|psvar|signals|term(cap|info)|user(dirs|groups)|widgets',
  ].join('|')})$`,
);

export function isVariableName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name);
}

/** Any shell can be given it with no test around the assignment. */
export const isPlainName = (name: string): boolean => isVariableName(name) && !RESERVED_IN_ZSH.test(name);

/** No line inside a value starts with "#", so none can pass for the marker that ends Hooktray's block. */
const quote = (value: string): string => quoteForShell(value.replaceAll('\0', '')).replaceAll('\n#', "\n''#");

/** On Windows the client's shell is Git Bash. */
const inShellForm = (folder: string): string =>
  process.platform === 'win32'
    ? folder.replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`).replaceAll('\\', '/')
    : folder;

const listOf = (folders: readonly string[]): string => folders.map(inShellForm).join(':');

function assignment(name: string, value: string | null): string {
  const line = value === null ? `unset ${name}` : `export ${name}=${quote(value)}`;
  return RESERVED_IN_ZSH.test(name) ? `[ -n "\${ZSH_VERSION-}" ] || ${line}` : line;
}

/** Plain assignments that start no process, since the client runs them before every command. */
export function exportLines({ pathFirst, pathLast, variables }: Changes): string[] {
  const parts = [
    pathFirst.length > 0 && quote(listOf(pathFirst)),
    '"$PATH"',
    pathLast.length > 0 && quote(listOf(pathLast)),
  ];
  const path = parts.filter(Boolean);
  return [
    ...(path.length > 1 ? [`export PATH=${path.join(':')}`] : []),
    ...Object.entries(variables)
      .filter(([name]) => isVariableName(name))
      .map(([name, value]) => assignment(name, value)),
  ];
}

/** What an activation changed, without its values. */
export interface Footprint extends Omit<Changes, 'variables'> {
  names: string[];
}

function removalFromPath(part: string): string {
  const text = quote(part);
  return `case $PATH in *${text}*) PATH=\${PATH%%${text}*}\${PATH#*${text}} ;; esac`;
}

/** The values that the variables had before an activation. */
export const formerValues = ({ names }: Footprint, original: Record<string, string>): Changes['variables'] =>
  Object.fromEntries(names.map((name) => [name, Object.hasOwn(original, name) ? (original[name] as string) : null]));

/** The client still applies the lines from the session's start, so a sub-project's lines undo those first. */
export function undoLines(footprint: Footprint, original: Record<string, string>): string[] {
  const { pathFirst, pathLast } = footprint;
  const variables = formerValues(footprint, original);
  return [
    ...(pathFirst.length > 0 ? [removalFromPath(`${listOf(pathFirst)}:`)] : []),
    ...(pathLast.length > 0 ? [removalFromPath(`:${listOf(pathLast)}`)] : []),
    ...exportLines({ pathFirst: [], pathLast: [], variables }),
  ];
}
