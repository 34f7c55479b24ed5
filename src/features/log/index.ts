import type { Feature } from '../../core/feature';

export const log: Feature = {
  name: 'log',
  step: () => import('./step'),
  api: () => import('./handlers'),
  commands: () => import('./command'),
};

export { recentCommands } from './recent-commands';
export { isRecorded } from './recording';
export { callsOfSession, openCommands } from './session-calls';
