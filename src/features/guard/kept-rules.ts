import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../lib/system/replace-file';
import type { Config } from '../../store/config';
import { type OwnRule, ownRuleSchema } from './settings';

/** A copy of the person's own rules as they last stood, so that a mistake in config.json does not switch them off. */
const fileOf = (config: Config): string => join(dirname(config.file), 'guard-rules-copy.json');

export function keptRules(config: Config): unknown[] {
  try {
    const entries: unknown = JSON.parse(readFileSync(fileOf(config), 'utf8'));
    return Array.isArray(entries) ? entries : [];
  } catch {
    return [];
  }
}

export function keepRules(config: Config, entries: readonly unknown[]): void {
  const rules: OwnRule[] = entries.flatMap((entry) => ownRuleSchema.safeParse(entry).data ?? []);
  const text = JSON.stringify(rules);
  if (text === JSON.stringify(keptRules(config))) return;
  try {
    replaceFile(fileOf(config), text, 0o600);
  } catch {
    // The guard must still decide on a full or read-only disk.
  }
}
