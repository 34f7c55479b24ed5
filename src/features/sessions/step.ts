import { clientPid } from '../../agents/claude/environment';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { endSession, recordPrompt, recordSession } from '../../core/sessions';
import { isRecorded } from '../log/recording';

export function handle({ id, at, event, payload, env, cwd, project }: Delivery, engine: Engine): void {
  const { db } = engine.store;
  const sessionId = payload.session_id;
  if (event === 'SessionEnd') {
    endSession(db, sessionId, at);
    return;
  }
  const pid = clientPid(env) ?? null;
  if (recordSession(db, { id: sessionId, project, startDir: env.CLAUDE_PROJECT_DIR ?? cwd, pid, at })) {
    engine.changed('app');
  }
  if (event === 'UserPromptSubmit' && isRecorded(engine.store, project)) {
    recordPrompt(db, sessionId, payload.prompt_id ?? id, payload.prompt ?? '', at);
  }
}
