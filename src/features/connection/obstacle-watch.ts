import type { Engine } from '../../core/engine';
import { reportFault } from '../../core/faults';
import { postNotice } from '../../core/notices';
import { obstacle } from './obstacles';
import { connectionStatus } from './status';

/** Silence raises no event, so it has to be looked for. Each look reads a few small files. */
const LOOK_EVERY_MS = 15_000;

/** Tells the tray when an obstacle comes or goes, and leaves a line in the Inbox, which outlasts the session. */
export function watchForObstacles(engine: Engine, everyMs: number = LOOK_EVERY_MS): void {
  let last: string | undefined;
  const look = (): void => {
    const found = obstacle(engine.store)?.problem?.en;
    if (found === last) return;
    last = found;
    engine.changed('connection');
    const { state, problem } = connectionStatus(engine.store);
    if (!problem || (state !== 'locked' && state !== 'silent')) return;
    const link = { view: 'settings', params: { section: 'connection' } } as const;
    postNotice(engine, { key: `connection:${problem.en}`, kind: 'problem', title: problem, link });
  };
  const timer = setInterval(() => {
    try {
      look();
    } catch (error) {
      reportFault(engine, 'looking for silent clients', error);
    }
  }, everyMs).unref();
  engine.onClose(() => clearInterval(timer));
}
