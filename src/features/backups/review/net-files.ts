// The net changes of a scope, less the hunks that the person has reverted since.
import { createHash } from 'node:crypto';
import { groupBy } from '../../../lib/text/group-by';
import type { Database } from '../../../store/database';
import { whereScope } from '../authorship/authored';
import { bytesOf, isMergeable, type Version } from '../authorship/take-back';
import { type NetChange, netChanges } from '../net-changes';
import type { Vault } from '../store/vault';
import type { Scope } from '../types';
import { withoutHunk } from './hunks';
import type { HunkRange, ReviewFile } from './types';

export interface NetFile extends Omit<NetChange, 'after'> {
  after: Version;
  /** Names what the session did. Marks and reverted hunks are kept under it. */
  ownVersion: string;
  /** Also differs with each reverted hunk. */
  version: string;
  lines: ReviewFile['lines'];
}

const REVERTED_HUNKS = 'FROM reverted_hunks CROSS JOIN changes ON changes.id = change_id WHERE NOT is_undone';

const nameOf = ({ mode, content, bytes }: Version): string =>
  `${mode.toString(8)}:${bytes ? createHash('sha1').update(bytes).digest('base64') : content}`;

export function netFiles(vault: Vault, scope: Scope): NetFile[] {
  const { db } = vault;
  const reverts = groupBy(
    db.all<HunkRange & { id: number; key: string }>(
      `SELECT id, version || ' ' || path AS key, old_start AS oldStart, old_end AS oldEnd ${REVERTED_HUNKS} ORDER BY id`,
    ),
    ({ key }) => key,
  );
  return netChanges(vault, scope).flatMap((change): NetFile[] => {
    const { path, before, after, callIds } = change;
    const ownVersion = `${callIds.at(-1)} ${nameOf(before)} ${nameOf(after)}`;
    const file: NetFile = { ...change, ownVersion, version: ownVersion, lines: 'pending' };
    const hunks = reverts.get(`${ownVersion} ${path}`);
    if (!hunks || !isMergeable(db, before) || !isMergeable(db, after)) return [file];
    const old = bytesOf(db, before);
    const bytes = hunks.reduce((rest, hunk) => withoutHunk(old, rest, hunk), bytesOf(db, after));
    if (bytes.equals(old) && before.mode === after.mode && !change.renamedFrom) return [];
    const version = [ownVersion, ...hunks.map(({ id }) => id)].join(' ');
    return [{ ...file, version, after: { mode: after.mode, content: null, bytes } }];
  });
}

/** Differs whenever `netFiles` may, and costs far less. */
export function stampOf(db: Database, scope: Scope): string {
  const [condition, value] = whereScope(scope);
  const sums = db.get(
    `SELECT total(changes.id), total(call_id), total(changes.id * (doubt IS NULL)), count(git), total(base_content),
       total(before_content), total(after_content), total(after_mode),
       (SELECT group_concat(change_id) ${REVERTED_HUNKS} AND path IN (
          SELECT path FROM turns JOIN calls ON turn_id = turns.id JOIN changes ON call_id = calls.id WHERE ${condition}))
     FROM turns JOIN calls ON turn_id = turns.id JOIN changes ON call_id = calls.id WHERE ${condition} AND NOT is_undone`,
    value,
    value,
  );
  return Object.values(sums ?? {}).join(' ');
}
