import type { Feature } from '../../core/feature';

export const alerts: Feature = {
  name: 'alerts',
  step: () => import('./step'),
  api: () => import('./handlers'),
};

export { isReachable, isWatching, surroundings } from './person';
export type { RecordedAlert } from './raise';
export { raiseAlert, recordAlert, withdrawAlert } from './raise';
