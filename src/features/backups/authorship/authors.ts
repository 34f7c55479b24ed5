import { dirname, join, resolve } from 'node:path';
import { findProject } from '../../../store/projects';
import { observePaths } from '../capture/targets';
import { type BlobChange, changesBetween, isBlob } from '../git/objects';
import { gitLines } from '../git/run';
import { namesIn, realLocation, statOf } from '../paths';
import { afterOf, beforeOf, type ChangeRow } from '../store/changes';
import { loadContent } from '../store/contents';
import { isSame, isSaved, readEntry, type State } from '../store/entries';
import type { Vault } from '../store/vault';
import { authoredOfFile } from './authored';

/** A folder with more files than this is not looked through, and counts as nobody's own. */
const MAX_FILES = 2000;

export interface Author {
  /** As it was given. */
  path: string;
  /** The session whose backed-up changes are all that is uncommitted there. Null if anything may be someone else's. */
  sessionId: string | null;
}

function filesAt(path: string, found: string[] = []): string[] {
  if (!statOf(path)?.isDirectory()) found.push(path);
  else for (const name of namesIn(path) ?? ['?']) if (found.length <= MAX_FILES) filesAt(join(path, name), found);
  return found;
}

/** The session that changed a file last, and each version that its unbroken run of certain changes leads back to. */
function lastRunOf({ db }: Vault, path: string): { sessionId: string; versions: State[] } | undefined {
  const all = db.all<ChangeRow & { session_id: string }>(
    `SELECT changes.*, session_id FROM changes JOIN calls ON calls.id = call_id JOIN turns ON turns.id = turn_id
     WHERE path = ? AND NOT is_companion AND NOT is_undone AND kind != 'restore' ORDER BY changes.id`,
    path,
  );
  const rows = authoredOfFile(all) as typeof all;
  const sessionId = rows.at(-1)?.session_id;
  const versions: State[] = [];
  for (const row of [...rows].reverse()) {
    const isOwn = row.session_id === sessionId && !row.doubt && isSaved(beforeOf(row));
    if (!isOwn || !isSame(afterOf(row), versions.at(-1) ?? readEntry(db, path))) break;
    versions.push(beforeOf(row));
  }
  return sessionId && versions.length > 0 ? { sessionId, versions } : undefined;
}

/** git is asked only about a file that was there before the session changed it. */
export async function authorsOf(vault: Vault, paths: string[]): Promise<Author[]> {
  const commits = new Map<string, Map<string, BlobChange>>();
  const committed = async (path: string): Promise<BlobChange | undefined> => {
    const { root } = findProject(dirname(path), vault.locations.home);
    if (!commits.has(root)) {
      const [head] = (statOf(join(root, '.git')) && (await gitLines(vault, root, 'rev-parse', 'HEAD'))) ?? [];
      commits.set(root, head ? await changesBetween(vault, root, null, head) : new Map());
    }
    return commits.get(root)?.get(path);
  };
  const authorOfFile = async (path: string): Promise<string | null> => {
    if (!vault.db.get('SELECT 1 FROM changes WHERE path = ?', path)) return null;
    await observePaths(vault, [path]);
    const run = lastRunOf(vault, path);
    if (!run || run.versions.some(({ mode }) => mode === 0)) return run?.sessionId ?? null;
    const blob = (await committed(path))?.to;
    const isCommitted = ({ content }: State): boolean =>
      blob !== undefined && content !== null && isBlob(loadContent(vault.db, content), blob);
    return run.versions.some(isCommitted) ? run.sessionId : null;
  };
  const authorAt = async (path: string): Promise<string | null> => {
    const files = filesAt(realLocation(resolve(path)));
    let author: string | null = null;
    for (const file of files.length > MAX_FILES ? [] : files) {
      const found = await authorOfFile(file);
      if (found === null || found !== (author ?? found)) return null;
      author = found;
    }
    return author;
  };
  const authors: Author[] = [];
  for (const path of paths) authors.push({ path, sessionId: await authorAt(path) });
  return authors;
}

/** The stash commits that a session's own git commands made, oldest first, dropped ones included. */
export const stashesOf = ({ db }: Vault, sessionId: string): string[] =>
  db
    .all<{ id: string }>(
      `SELECT value AS id FROM turns JOIN calls ON turn_id = turns.id JOIN git_calls ON call_id = calls.id,
         json_each(activity, '$.after.stashes')
       WHERE session_id = ? AND activity ->> 'isOwn'
         AND value NOT IN (SELECT value FROM json_each(activity, '$.before.stashes'))
       ORDER BY calls.id`,
      sessionId,
    )
    .map(({ id }) => id);
