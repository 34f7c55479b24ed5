import { quoteForShell } from '../../text/quote';
import type { Changes } from './types';

/** Bash or zsh keeps these for itself, and an attempt to set one would fail every command. */
const RESERVED = /^(UID|EUID|PPID|BASHOPTS|SHELLOPTS|BASH_VERSINFO|PWD|OLDPWD|IFS|_|path|status)$/;

export function isVariableName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name);
}

/** No line inside a value starts with "#", so none can pass for the marker that ends Hooktray's block. */
const quote = (value: string): string => quoteForShell(value.replaceAll('\0', '')).replaceAll('\n#', "\n''#");

/** On Windows the client's shell is Git Bash. */
const inShellForm = (folder: string): string =>
  process.platform === 'win32' ? folder.replace(/^([a-z]):/i, '/$1').replaceAll('\\', '/') : folder;

const listOf = (folders: readonly string[]): string => folders.map(inShellForm).join(':');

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
      .map(([name, value]) => (value === null ? `unset ${name}` : `export ${name}=${quote(value)}`)),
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

/** The client keeps the lines of the session's start, so a sub-project's lines first take those back. */
export function undoLines({ pathFirst, pathLast, names }: Footprint, original: Record<string, string>): string[] {
  const variables = Object.fromEntries(
    names.map((name) => [name, Object.hasOwn(original, name) ? (original[name] as string) : null]),
  );
  return [
    ...(pathFirst.length > 0 ? [removalFromPath(`${listOf(pathFirst)}:`)] : []),
    ...(pathLast.length > 0 ? [removalFromPath(`:${listOf(pathLast)}`)] : []),
    ...exportLines({ pathFirst: [], pathLast: [], variables }),
  ];
}
