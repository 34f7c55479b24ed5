import type { Feature } from '../../core/feature';

export const sessions: Feature = {
  name: 'sessions',
  step: () => import('./step'),
};

export { markSeen, readActivity, readTerminal, setMuted } from './activity';
export { endedSessionIds } from './ended';
export { saveFacts } from './facts';
export { failCutOffSessions } from './fail-cut-off';
export { findSessions, listLiveSessions } from './live-sessions';
export { busyProcesses } from './lost';
export { sendReply } from './reply';
export { unseenSince } from './rows';
export { supportOf } from './source';
export { beginWait, countWaits, endWait } from './status';
export { isInFront, jumpTo } from './terminal/jump';
export { cutOffMessage } from './wording';
