import type { Feature } from '../../core/feature';

export const board: Feature = {
  name: 'board',
  step: () => import('./step'),
  api: () => import('./handlers'),
  commands: () => import('./command'),
};
