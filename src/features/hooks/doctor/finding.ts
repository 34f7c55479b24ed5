import type { JsonEdit, Splice } from '../../../lib/text/json-edit';
import type { JsonPath } from '../../../lib/text/json-value';
import { type Localized, localized } from '../../../lib/text/localized';

/** `fatal`: the client skips the file. `error`: a hook cannot work as written. */
export const SEVERITIES = ['fatal', 'error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Text that is not JSON yet is mended by a splice, and all else by edits of values. */
export type Fix = {
  title: Localized;
  /** Another meaning is possible, so only its own button applies it. */
  isOptIn?: true;
} & ({ edits: JsonEdit[] } | { splice: Splice });

/** A problem that a rule found. It becomes a `Finding` once its line and column are known. */
export interface Issue {
  rule: string;
  severity: Severity;
  /** What is wrong and what follows from it. */
  message: Localized;
  /** The script that the message is about. Messages that differ only in this are repeats. */
  script?: string;
  path: JsonPath;
  /** The key is marked rather than its value. */
  onKey?: true;
  /** For text that has no path. */
  span?: { offset: number; length: number };
  fix?: Fix;
}

export interface Finding extends Omit<Issue, 'onKey' | 'span'> {
  offset: number;
  length: number;
  line: number;
  column: number;
}

export function issue(
  rule: string,
  severity: Severity,
  path: JsonPath,
  [en, zh]: [string, string],
  more: Pick<Issue, 'onKey' | 'span' | 'fix' | 'script'> = {},
): Issue {
  const message =
    severity === 'fatal'
      ? localized(`${en} Claude Code skips the whole file.`, `${zh}Claude Code 会跳过整个文件。`)
      : localized(en, zh);
  return { rule, severity, path, message, ...more };
}

export function fixBy(en: string, zh: string, ...edits: JsonEdit[]): Fix {
  return { title: localized(en, zh), edits };
}

export function fixTo(path: JsonPath, value: unknown): Fix {
  const shown = JSON.stringify(value);
  return fixBy(`Change to ${shown}`, `改为 ${shown}`, { op: 'set', path, value });
}

export function fixByRemoving(path: JsonPath): Fix {
  return fixBy(`Remove "${path.at(-1)}"`, `删除“${path.at(-1)}”`, { op: 'remove', path });
}

export function isFailure({ severity }: { severity: Severity }): boolean {
  return severity === 'fatal' || severity === 'error';
}

/** Whether "Fix all" and `--fix` mend it. */
export const hasSafeFix = ({ fix }: { fix?: Fix }): boolean => fix !== undefined && !fix.isOptIn;

/** The programs that a rewritten hook may read the event with, the best first. */
export const JSON_READERS = ['jq', 'node', 'python3'] as const;
export type JsonReader = (typeof JSON_READERS)[number];

/** What the rules know of the place where a file is used. */
export interface FileContext {
  /** `loose` is a file that is not where the client would read it. */
  scope: 'user' | 'project' | 'local' | 'managed' | 'plugin' | 'loose';
  /** Variables that other settings files or the person's environment set. */
  variables?: ReadonlySet<string>;
  /** Whether /bin/sh is a plain POSIX shell such as dash, rather than bash under another name. */
  hasPlainSh?: boolean;
  /** As in `process.platform`. */
  system?: string;
  /** On Windows without Git Bash, PowerShell runs a command that names no shell. */
  defaultsToPowerShell?: boolean;
  /** Null if none is installed. Without it, jq is assumed. */
  jsonReader?: JsonReader | null;
  /** The settings by which this managed file stops everyone else's hooks. */
  locks?: string[];
}
