import { existsSync, realpathSync } from 'node:fs';
import { findGitBash } from '../../../lib/system/git-bash';
import type { Source } from '../types';
import { diagnose, locate } from '.';
import type { FileContext, Finding } from './finding';
import { missingHelper } from './helper-rule';
import type { ScriptReader } from './script-files';
import { scriptIssues } from './script-rules';

export function fileContextOf({ scope }: Source, variables: Iterable<string> = []): FileContext {
  const hasPlainSh = existsSync('/bin/sh') && /\/(?:dash|busybox)$/.test(realpathSync('/bin/sh'));
  return {
    scope,
    hasPlainSh,
    system: process.platform,
    defaultsToPowerShell: process.platform === 'win32' && !findGitBash(process.env),
    variables: new Set([
      ...variables,
      ...Object.keys(process.env).filter((name) => !name.startsWith('CLAUDE_PLUGIN_') && name !== 'CLAUDE_ENV_FILE'),
    ]),
  };
}

/** The text's own findings, and those of the scripts that it names. `variables` are set by other settings files. */
export async function checkFile(
  source: Source,
  text: string,
  reader: ScriptReader,
  variables?: Iterable<string>,
): Promise<Finding[]> {
  const { findings, checkedHooks, ownHooks, root } = diagnose(text, fileContextOf(source, variables));
  const onDisk = [...(await scriptIssues(checkedHooks, reader)), ...missingHelper(ownHooks, reader.folders.home)];
  return findings.concat(locate(text, onDisk, root)).sort((a, b) => a.offset - b.offset);
}
