import type { Feature } from '../../core/feature';

export const projects: Feature = {
  name: 'projects',
  step: () => import('./step'),
  api: () => import('./handlers'),
  commands: () => import('./command'),
};
