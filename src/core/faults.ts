import { messageOf } from '../lib/text/problem';
import { Locked } from '../store/database';
import { writeDiagnostic } from '../store/diagnostics';
import type { Engine } from './engine';
import { postNotice } from './notices';

const HOUR_MS = 3_600_000;

/** Records an internal error and shows it in the Inbox, once an hour for each place. Never throws. */
export function reportFault(engine: Engine, where: string, error: unknown): void {
  writeDiagnostic(engine.store.locations.data, where, error);
  // The lock will pass, and whatever had to be written waits for that.
  if (error instanceof Locked) return;
  try {
    postNotice(engine, {
      key: `fault:${where}:${Math.floor(Date.now() / HOUR_MS)}`,
      kind: 'problem',
      title: { en: `Hooktray had an error: ${where}`, zh: `Hooktray 出错：${where}` },
      body: messageOf(error),
      link: { view: 'settings', params: { section: 'about' } },
    });
  } catch {
    // The database is what failed. The diagnostics file has it, and the window says so when it cannot load.
  }
}
