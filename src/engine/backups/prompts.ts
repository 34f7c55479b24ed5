import type { ListFilter } from '../../features/backups/queries';
import type { Turn } from '../../features/backups/types';
import type { Engine } from '../engine';
import { backups } from './client';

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
