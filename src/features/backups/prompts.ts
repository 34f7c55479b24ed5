import type { Engine } from '../../core/engine';
import { promptText } from '../../core/prompts';
import { runBackupJob } from './client';
import type { ListFilter } from './queries';
import type { Turn } from './types';

const hasLaterPrompt = (
  { store: { db } }: Engine,
  { sessionId, promptId }: Pick<Turn, 'sessionId' | 'promptId'>,
): boolean =>
  db.get(
    `SELECT 1 FROM prompts WHERE session_id = :sessionId
       AND rowid > (SELECT rowid FROM prompts WHERE session_id = :sessionId AND id = :promptId)`,
    { sessionId, promptId },
  ) !== undefined;

/** The prompts' text is in the shared database, where deleting a session from the log erases it. */
export async function turnsWithPrompts(engine: Engine, filter: ListFilter): Promise<Turn[]> {
  return (await runBackupJob(engine, 'turns', filter)).map((turn) => ({
    ...turn,
    prompt: promptText(engine.store.db, turn.sessionId, turn.promptId),
    isLatest: !hasLaterPrompt(engine, turn),
  }));
}
