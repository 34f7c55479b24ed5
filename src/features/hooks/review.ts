import { createHash } from 'node:crypto';
import { isWithin } from '../../lib/system/folders';
import type { Database } from '../../store/database';
import { readHook } from './doctor/hook-reading';
import { type ScriptFile, type ScriptReader, scriptsAround } from './doctor/script-files';
import { handlerText, hookKey, hooksInText, hooksMissingFrom, type PlacedHook } from './hook-list';
import { risksIn } from './risks';
import type { FileChange, Review, Source } from './types';

/** How many hooks one review shows. The rest follow once these are marked as seen. */
const HOOKS_AT_ONCE = 100;

interface Fingerprinted {
  hook: PlacedHook;
  files: ScriptFile[];
  fingerprint: string;
}

const digest = (text: string): string => createHash('sha256').update(text).digest('base64url');

function oncePerFile<T>(work: (file: ScriptFile) => T): (file: ScriptFile) => T {
  const results = new Map<ScriptFile, T>();
  return (file) => results.get(file) ?? (results.set(file, work(file)).get(file) as T);
}

/** A script of the project that changes makes its hook count as changed. */
function fingerprinted(project: string, hooks: PlacedHook[], reader: ScriptReader): Fingerprinted[] {
  const digestOf = oncePerFile(({ text, stats }) => digest(text ?? `${stats?.size} ${stats?.mtimeMs}`));
  return hooks.map((hook) => {
    const files = [...new Set(readHook(hook.handler).scripts.flatMap((use) => reader.read(use) ?? []))].filter(
      ({ path }) => isWithin(path, project),
    );
    return { hook, files, fingerprint: digest(hookKey(hook) + files.map(digestOf)) };
  });
}

export function markReviewed(db: Database, path: string, fingerprints: string[]): void {
  db.run('INSERT OR IGNORE INTO reviewed_hooks SELECT ?, value FROM json_each(?)', path, JSON.stringify(fingerprints));
}

/** What the person wrote in the editor, and saw in its diff, needs no review. */
export function markOwnEdits(db: Database, source: Source, { before, after }: FileChange, home: string): void {
  const { path, project } = source;
  if (!project) return;
  const written = fingerprinted(
    project,
    hooksMissingFrom(hooksInText(before), hooksInText(after)),
    scriptsAround(source, home),
  );
  markReviewed(
    db,
    path,
    written.map(({ fingerprint }) => fingerprint),
  );
}

/** The hooks of a project's file that are new or changed since the person last looked. Undefined if there are none. */
export function reviewOf(
  db: Database,
  { path, project }: Source,
  hooks: PlacedHook[],
  reader: ScriptReader,
): Review | undefined {
  if (!project) return undefined;
  const rows = db.all<{ fingerprint: string }>('SELECT fingerprint FROM reviewed_hooks WHERE path = ?', path);
  const seen = new Set(rows.map(({ fingerprint }) => fingerprint));
  const risksOfFile = oncePerFile(({ text }) => risksIn(text ?? ''));
  const fresh = fingerprinted(project, hooks, reader)
    .filter(({ fingerprint }) => !seen.has(fingerprint))
    .map((entry) => {
      const { handler } = entry.hook;
      const own = risksIn(`${handlerText(handler)}\n${JSON.stringify(handler.headers ?? '')}`);
      return { entry, risks: [...new Set([...own, ...entry.files.flatMap(risksOfFile)])] };
    });
  if (fresh.length === 0) return undefined;
  const shown = fresh.sort((a, b) => b.risks.length - a.risks.length).slice(0, HOOKS_AT_ONCE);
  return {
    count: fresh.length,
    hooks: shown.map(({ entry: { hook, fingerprint, files }, risks }) => ({
      ...hook,
      fingerprint,
      risks,
      scripts: files.map((file) => file.path),
    })),
    scripts: Object.fromEntries(shown.flatMap(({ entry }) => entry.files.map((file) => [file.path, file.text]))),
  };
}
