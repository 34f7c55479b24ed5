import type { Vault } from '../store/vault';
import type { GitEvent, GitLine } from '../types';
import { droppedWhere } from './dropped';

export interface GitFilter {
  turnId?: number;
  sessionId?: string;
  toolUseId?: string;
}

/** The condition on `git_calls` and `calls` for a call that has a line in the history. */
export const HAS_GIT_LINE = "(events != '[]' OR call_id IN (SELECT call_id FROM dropped_commits))";

/** What git did in each call, newest first. */
export function gitLinesOf(vault: Vault, { turnId, sessionId, toolUseId }: GitFilter): GitLine[] {
  const given = Object.entries({ turn_id: turnId, session_id: sessionId, use_id: toolUseId }).flatMap(
    ([column, value]) => (value === undefined ? [] : [{ column, value }]),
  );
  const condition = ['1', ...given.map(({ column }) => `${column} = ?`)].join(' AND ');
  const values = given.map(({ value }) => value);
  const dropped = droppedWhere(vault, condition, ...values);
  return vault.db
    .all<Omit<GitLine, 'events' | 'dropped'> & { events: string | null }>(
      `SELECT call_id AS callId, repository, events, tool, summary, calls.at, session_id AS sessionId
       FROM git_calls JOIN calls ON calls.id = call_id JOIN turns ON turns.id = turn_id
       WHERE ${condition} AND ${HAS_GIT_LINE} ORDER BY call_id DESC`,
      ...values,
    )
    .map((line) => ({
      ...line,
      events: JSON.parse(line.events ?? '[]') as GitEvent[],
      dropped: dropped.filter(({ callId, repository }) => callId === line.callId && repository === line.repository),
    }));
}
