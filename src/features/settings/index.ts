import type { Feature } from '../../core/feature';

export const settings: Feature = {
  name: 'settings',
  step: () => import('./step'),
  api: () => import('./handlers'),
};
