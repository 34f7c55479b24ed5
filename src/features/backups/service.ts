import type { Store } from '../../store/store';
import { type CallReference, type CallStart, Capture, type SessionTurnEnd } from './capture/capture';
import type { Ending } from './store/calls';
import { type Client, Vault } from './store/vault';

/** The worker's jobs that hooks need. `onProgress` is called when there is something new to show. */
export function createCaptureService(store: Store, onProgress?: () => void) {
  const vault = new Vault(store, onProgress);
  const capture = new Capture(vault);
  const { db } = vault;
  const jobs = {
    prepare: (root: string, isNewSession: boolean, client: Client) => capture.prepare(root, isNewSession, client),
    begin: (start: CallStart) => capture.begin(start),
    ask: (reference: CallReference) => capture.ask(reference),
    end: (reference: CallReference, ending: Ending, taskId?: string) => capture.end(reference, ending, taskId),
    endTurn: (end: SessionTurnEnd) => capture.endTurn(end),
    resume: () => capture.resume(),
    keepWatching: (roots: string[]) => capture.sweeper.watchOnly(roots),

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
  /** Settles the calls that have ended first. */
  const close = (): Promise<void> => capture.stop().finally(() => db.close());
  return { vault, capture, jobs, close };
}

export type CaptureService = ReturnType<typeof createCaptureService>;
