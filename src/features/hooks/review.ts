import { createHash } from 'node:crypto';
import type { Database } from '../../store/database';
import { tryJsonObject } from '../../text/json-document';
import { readHook } from './doctor/hook-reading';
import { scriptReader } from './doctor/script-files';
import { handlerText, hookKey, hooksIn, hooksMissingFrom, type PlacedHook } from './hook-list';
import { risksIn } from './risks';
import type { FileChange, Source, UnreviewedHook } from './types';

const hooksOf = (text: string | null): PlacedHook[] => hooksIn(tryJsonObject(text ?? ''));

/** A script that changes makes its hook count as changed. */
function fingerprinted(
  source: Source,
  hooks: PlacedHook[],
  home: string,
): (PlacedHook & { fingerprint: string; scripts: string[] })[] {
  if (!source.project) return [];
  const read = scriptReader({ home, project: source.project });
  return hooks.map((hook) => {
    const files = readHook(hook.handler)
      .scripts.flatMap((use) => read(use) ?? [])
      .filter(({ path }) => path.startsWith(source.project ?? ''));
    const scripts = files.map(({ text, stats }) => text ?? String(stats?.size));
    return {
      ...hook,
      scripts,
      fingerprint: createHash('sha256')
        .update([hookKey(hook), ...scripts].join('\0'))
        .digest('base64url'),
    };
  });
}

export function markReviewed(db: Database, path: string, fingerprints: string[]): void {
  db.run('INSERT OR IGNORE INTO reviewed_hooks SELECT ?, value FROM json_each(?)', path, JSON.stringify(fingerprints));
}

/** What the person wrote in the editor, and saw in its diff, needs no review. */
export function markOwnEdits(db: Database, source: Source, { before, after }: FileChange, home: string): void {
  const written = fingerprinted(source, hooksMissingFrom(hooksOf(before), hooksOf(after)), home);
  markReviewed(
    db,
    source.path,
    written.map(({ fingerprint }) => fingerprint),
  );
}

/** The hooks of a project's file that are new or changed since the person last looked. */
export function unreviewedHooks(db: Database, source: Source, text: string | null, home: string): UnreviewedHook[] {
  if (!source.project) return [];
  const rows = db.all<{ fingerprint: string }>('SELECT fingerprint FROM reviewed_hooks WHERE path = ?', source.path);
  const seen = new Set(rows.map(({ fingerprint }) => fingerprint));
  return fingerprinted(source, hooksOf(text), home)
    .filter(({ fingerprint }) => !seen.has(fingerprint))
    .map(({ scripts, ...hook }) => {
      const texts = [handlerText(hook.handler), JSON.stringify(hook.handler.headers ?? ''), ...scripts];
      return { ...hook, risks: [...new Set(texts.flatMap(risksIn))] };
    });
}
