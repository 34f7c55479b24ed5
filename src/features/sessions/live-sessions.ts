import { liveSessions } from '../../core/sessions';
import { oneLine } from '../../lib/text/excerpt';
import type { Database } from '../../store/database';
import { branchOf } from '../../store/projects';
import { canJump } from './terminal/jump';
import type { LiveSession } from './types';

type Row = Omit<LiveSession, 'branch' | 'muted' | 'canJump'> & { muted: number; terminal: string };

/** In the order they started, so that rows keep their places. */
export function listLiveSessions(db: Database): LiveSession[] {
  const rows = db.all<Row>(
    `SELECT s.id, s.project, s.started_at AS startedAt, a.status, a.changed_at AS changedAt, a.muted, a.terminal,
       coalesce((SELECT text FROM prompts WHERE session_id = s.id ORDER BY at LIMIT 1), '') AS firstPrompt
     FROM json_each(?) live JOIN sessions s ON s.id = live.value JOIN session_activity a ON a.session_id = s.id
     ORDER BY s.started_at`,
    JSON.stringify(liveSessions(db).map(({ id }) => id)),
  );
  return rows.map(({ terminal, muted, firstPrompt, ...session }) => ({
    ...session,
    firstPrompt: oneLine(firstPrompt, 300),
    branch: branchOf(session.project),
    muted: muted === 1,
    canJump: canJump(JSON.parse(terminal)),
  }));
}
