import { existsSync, realpathSync } from 'node:fs';
import { findGitBash } from '../../../lib/system/git-bash';
import type { Source } from '../types';
import { diagnose, placed } from '.';
import type { Finding, Surroundings } from './finding';
import { missingHelper } from './helper-rule';
import type { ScriptReader } from './script-files';
import { scriptObjections } from './script-rules';

export function surroundingsOf({ scope }: Source, variables: Iterable<string> = []): Surroundings {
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
  const { findings, subjects, ownHooks, root } = diagnose(text, surroundingsOf(source, variables));
  const onDisk = [...(await scriptObjections(subjects, reader)), ...missingHelper(ownHooks, reader.folders.home)];
  return findings.concat(placed(text, onDisk, root)).sort((a, b) => a.offset - b.offset);
}
