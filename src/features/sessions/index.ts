import type { Feature } from '../../core/feature';

export const sessions: Feature = {
  name: 'sessions',
  step: () => import('./step'),
};

export { readActivity, readTerminal, setMuted } from './activity';
export { listLiveSessions } from './live-sessions';
export { beginWait, countWaits, endWait } from './status';
export { isInFront, jumpTo } from './terminal/jump';
