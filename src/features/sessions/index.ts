import type { Feature } from '../../core/feature';

export const sessions: Feature = {
  name: 'sessions',
  step: () => import('./step'),
};

export { markSeen, readActivity, readTerminal, setMuted } from './activity';
export { saveFacts } from './facts';
export { findSessions, listLiveSessions } from './live-sessions';
export { busyProcesses, failCutOffSessions } from './lost';
export { sendReply } from './reply';
export { unseenSince } from './rows';
export { supportOf } from './source';
export { beginWait, countWaits, endWait } from './status';
export { isInFront, jumpTo } from './terminal/jump';
