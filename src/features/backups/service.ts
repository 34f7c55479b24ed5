import type { Store } from '../../store/store';
import type { Ending } from './capture/blame';
import { type CallReference, type CallStart, Capture, type TurnEnd } from './capture/capture';
import { Vault } from './store/vault';

/** What hooks need. It is all that a run-once hook loads. */
export function createCaptureService(store: Store, isLive: boolean, onProgress?: () => void) {
  const vault = new Vault(store, onProgress);
  const capture = new Capture(vault, isLive);
  const { db } = vault;
  const calls = {
    begin: (start: CallStart) => capture.begin(start),
    ask: (reference: CallReference) => capture.ask(reference),
    end: (reference: CallReference, ending: Ending, taskId?: string) => capture.end(reference, ending, taskId),
    endTurn: (end: TurnEnd) => capture.endTurn(end),

    /** Gets a project ready for commands that are about to come. */
    async prepare(root: string, isNewSession: boolean): Promise<void> {
      const wasWatching = capture.sweeper.isWatching(root);
      if ((await capture.sweeper.sweep(root, { isNewSession })) === 'ready' && wasWatching)
        await capture.sweeper.verify(root);
    },

    keepWatching: (roots: string[]) => capture.sweeper.unwatch((root) => !roots.includes(root)),

    /** Makes each change of a call part of the prompt's last call that changed the same file. */
    foldIntoPrompt(sessionId: string, useId: string): void {
      db.run(
        `UPDATE changes AS folded SET call_id = coalesce((
           SELECT call_id FROM changes JOIN calls ON calls.id = call_id
           WHERE path = folded.path AND call_id != folded.call_id AND doubt IS NULL
             AND turn_id = (SELECT turn_id FROM calls WHERE id = folded.call_id)
           ORDER BY changes.id DESC LIMIT 1), call_id)
         WHERE call_id IN (SELECT calls.id FROM calls JOIN turns ON turns.id = turn_id WHERE use_id = ? AND session_id = ?)`,
        useId,
        sessionId,
      );
    },
  };
  const close = (): void => {
    capture.stopWatching();
    db.close();
  };
  return { vault, capture, calls, close };
}

export type CaptureService = ReturnType<typeof createCaptureService>;
