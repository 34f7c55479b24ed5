import { apiOf } from '../../core/api/handlers';
import { perEngine } from '../../core/engine';
import { JobWorker } from '../../core/job-worker';
import { permissionsCalls } from './calls';
import { saveChanges } from './edits';
import type { JOBS } from './jobs';
import { requestsOf } from './ranking';
import { choicesFor } from './suggest';

const IDLE_MS = 120_000;

const worker = perEngine((engine) => new JobWorker<typeof JOBS>(engine, 'permissions-worker', IDLE_MS));

export const api = apiOf(permissionsCalls, {
  'permissions.ranking': (engine, { project, days, by }) => worker(engine).run('ranking', project, days, by),
  'permissions.requests': ({ store }, { repository, family }) => requestsOf(store, repository, family),
  'permissions.choices': (_, { needs }) => choicesFor(needs),
  'permissions.coverage': (engine, { project, rules, needs }) => worker(engine).run('coverage', project, rules, needs),
  'permissions.wait': ({ store }, { sessionId, callId }) =>
    store.db.get<{ ms: number | null }>(
      'SELECT sum(waited_ms) AS ms FROM permission_requests WHERE session_id = ? AND call_id = ?',
      sessionId,
      callId,
    )?.ms ?? null,
  'permissions.rules': (engine, { project }) => worker(engine).run('listRules', project),
  'permissions.preview': (engine, { edits }) => worker(engine).run('previewEdits', edits),
  async 'permissions.save'(engine, { changes, isUndo }) {
    await saveChanges(engine.store, changes, isUndo);
    for (const topic of ['permissions', 'hooks'] as const) engine.changed(topic);
    return true as const;
  },
});
