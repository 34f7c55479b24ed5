import type { Forgotten } from '../../core/feature';
import { truncate } from '../../lib/text/excerpt';
import { maskSecrets } from '../../lib/text/secrets';
import type { Database } from '../../store/database';
import { MAX_PATTERN_LENGTH } from './settings';
import type { Hit } from './types';

const MAX_HITS = 5_000;

const storable = (text: string): string => truncate(maskSecrets(text), MAX_PATTERN_LENGTH);

/** Recording the same event twice adds nothing. */
export function recordHits(db: Database, deliveryId: string, hits: readonly Omit<Hit, 'id'>[]): void {
  db.transaction(() => {
    for (const [index, hit] of hits.entries()) {
      db.run(
        `INSERT INTO guard_hits (key, at, rule, decision, project, repository, session_id, call, matched, subject, path,
           call_text, fingerprint)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO NOTHING`,

        `${deliveryId} ${index}`,
        hit.at,
        hit.rule,
        hit.decision,
        hit.project,
        hit.repository,
        hit.sessionId,
        hit.call,
        storable(hit.matched),
        storable(hit.subject),
        hit.path && storable(hit.path),
        hit.callText,
        hit.fingerprint,
      );
    }
    db.run('DELETE FROM guard_hits WHERE id <= (SELECT max(id) FROM guard_hits) - ?', MAX_HITS);
  });
}

const COLUMNS = `id, at, rule, decision, project, repository, session_id AS sessionId, call, matched, subject, path,
  call_text AS callText, fingerprint`;

/** Newest first. */
export function listHits(db: Database, filter: { rule?: string; repository?: string; limit: number }): Hit[] {
  return db.all(
    `SELECT ${COLUMNS} FROM guard_hits
     WHERE rule = coalesce(?, rule) AND repository = coalesce(?, repository) ORDER BY id DESC LIMIT ?`,
    filter.rule ?? null,
    filter.repository ?? null,
    filter.limit,
  );
}

export function findHit(db: Database, id: number): Hit | undefined {
  return db.get(`SELECT ${COLUMNS} FROM guard_hits WHERE id = ?`, id);
}

export function countHits(db: Database, repository?: string): Map<string, number> {
  const rows = db.all<{ rule: string; count: number }>(
    'SELECT rule, count(*) AS count FROM guard_hits WHERE repository = coalesce(?, repository) GROUP BY rule',
    repository ?? null,
  );
  return new Map(rows.map(({ rule, count }) => [rule, count]));
}

export function deleteHits(db: Database, { calls, sessionId, project }: Forgotten): void {
  db.run(
    `DELETE FROM guard_hits WHERE session_id = coalesce(?1, session_id) AND project = coalesce(?2, project)
       AND (?3 IS NULL OR (session_id, call) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?3)))`,
    sessionId ?? null,
    project ?? null,
    calls ? JSON.stringify(calls) : null,
  );
}
