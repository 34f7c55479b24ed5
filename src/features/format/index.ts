import type { Feature } from '../../core/feature';

export const format: Feature = {
  name: 'format',
  step: () => import('./step'),
};

export { detectTools } from './choose';
export { recentRuns, standingFailures } from './history';
