import type { Engine } from '../../core/engine';
import { backups } from './client';
import type { ListFilter } from './queries';
import type { Turn } from './types';

/** The prompts' text is in the shared database, where deleting a session from the log erases it. */
export async function turnsWithPrompts(engine: Engine, filter: ListFilter): Promise<Turn[]> {
  const textOf = (sessionId: string, id: string): string =>
    engine.store.db.get<{ text: string }>('SELECT text FROM prompts WHERE session_id = ? AND id = ?', sessionId, id)
      ?.text ?? '';
  return (await backups(engine, 'turns', filter)).map((turn) => ({
    ...turn,
    prompt: textOf(turn.sessionId, turn.promptId),
  }));
}
