// The client applies its environment file to PowerShell calls only if every line is a plain assignment.

import { delimiter } from 'node:path';
import type { Client } from '../../core/event';
import { findGitBash } from '../../lib/system/git-bash';
import { quoteForPowerShell } from '../../lib/text/quote';
import { isPlainName } from './script';
import type { Changes } from './types';

/**
 * Beside Git Bash one PATH cannot suit both shells, since each spells it in its own way. A session's PATH in Git Bash's
 * spelling proves that it is there, even where this engine cannot find it.
 */
export const needsPlainLines = ({ offersPowerShell }: Client, clientPath = ''): boolean =>
  process.platform === 'win32' ? !clientPath.startsWith('/') && !findGitBash(process.env) : offersPowerShell === true;

/** Without a backslash, and with no line inside a value that could pass for the end of Hooktray's block. */
const quote = (value: string): string =>
  `'${value.replaceAll('\0', '').replaceAll("'", `'"'"'`).replaceAll('\n#', "\n''#")}'`;

/** PATH is written out whole, and a variable that should be unset is emptied. */
export function plainLines({ pathFirst, pathLast, variables }: Changes, clientPath = ''): string[] {
  const PATH = [...pathFirst, clientPath, ...pathLast].filter(Boolean).join(delimiter);
  return Object.entries({ ...(clientPath && { PATH }), ...variables })
    .filter(([name]) => isPlainName(name))
    .map(([name, value]) => `export ${name}=${quote(value ?? '')}`);
}

/** What Claude is told where the lines reach only Git Bash. It names no variable, since those may be secrets. */
export function powerShellAdvice({ pathFirst }: Changes): string[] {
  if (pathFirst.length === 0) return [];
  const folders = quoteForPowerShell(`${pathFirst.join(';')};`);
  return [
    `This project's environment is active in Bash calls only. Run its tools through Bash, or start a PowerShell call with: $env:PATH = ${folders} + $env:PATH`,
  ];
}
