import { readingOf } from '../../core/commands';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { BRIEF_LENGTH } from '../../lib/shell/limits';
import { isOneOf } from '../../lib/shell/options';
import { gitCommand } from '../../lib/shell/programs/git';
import { authorsOf, stashesOf } from '../backups';
import { ifKnown, inTime, Repository, STATE_SECONDS } from './state/repository';
import type { OwnWork } from './types';

/** With more files at stake, their authors are not looked up. */
const MAX_FILES = 500;
/** Longer than a session is resumed. */
const KEPT_MS = 90 * 24 * 3_600_000;
/** Stands for all files, where git could not say which ones a stash would take. */
const ANY_FILE = '';

export function ownWorkOf(engine: Engine, sessionId: string): OwnWork {
  return {
    async files(paths) {
      const authors = paths.length > 0 && paths.length <= MAX_FILES ? await inTime(authorsOf(engine, paths)) : [];
      return authors.filter((author) => author.sessionId === sessionId).map(({ path }) => path);
    },
    async stashes(ids, filesOf) {
      const made = ids.length > 0 ? await inTime(stashesOf(engine, sessionId)) : [];
      const own = ids.filter((id) => made.includes(id));
      if (own.length === 0) return [];
      const rows = engine.store.db.all<{ path: string }>(
        'SELECT path FROM guard_stashed WHERE session_id = ?',
        sessionId,
      );
      const foreign = new Set(rows.map(({ path }) => path));
      if (foreign.size === 0) return own;
      const files = await Promise.all(own.map(filesOf));
      return own.filter((_, at) => !foreign.has(ANY_FILE) && !files[at]?.some((path) => foreign.has(path)));
    },
  };
}

/** A stash that a session makes may take the person's work along. Only before it is made can that be told. */
export async function noteStashedWork(delivery: Delivery<'call-start'>, engine: Engine): Promise<void> {
  const { call, sessionId, env, at } = delivery;
  const { action } = call;
  if (action.kind !== 'shell' || !/\bgit\b/.test(action.command) || !action.command.includes('stash')) return;
  const { locations } = engine.store;
  const session = { home: locations.home, env, deadline: Date.now() + STATE_SECONDS * 1000 };
  const foreignIn = async (folder: string): Promise<string[]> => {
    const status = await ifKnown(() => new Repository(folder, session).status([':/'], true));
    const paths = status?.changes.map(({ path }) => path) ?? [ANY_FILE];
    const own = status ? await ownWorkOf(engine, sessionId).files(paths) : [];
    return paths.length > MAX_FILES ? [ANY_FILE] : paths.filter((path) => !own.includes(path));
  };
  const folders =
    action.command.length > BRIEF_LENGTH
      ? undefined
      : readingOf(action, delivery, locations)
          .runs.filter(({ program, place }) => program === 'git' && place === 'here')
          .map(gitCommand)
          .filter(
            ({ subcommand, options }) =>
              subcommand === 'stash' && !isOneOf(options.operands[0], 'list show pop apply drop clear'),
          )
          .map(({ folder }) => folder);
  const paths = folders ? (await Promise.all([...new Set(folders)].map(foreignIn))).flat() : [ANY_FILE];
  if (paths.length === 0) return;
  engine.writes.add(() => {
    const { db } = engine.store;
    db.run(
      'INSERT OR REPLACE INTO guard_stashed SELECT ?, value, ? FROM json_each(?)',
      sessionId,
      at,
      JSON.stringify(paths),
    );
    db.run('DELETE FROM guard_stashed WHERE at < ?', at - KEPT_MS);
  });
}
