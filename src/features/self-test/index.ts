import type { Feature } from '../../core/feature';

export const selfTest: Feature = {
  name: 'self-test',
  api: () => import('./handlers'),
  commands: () => import('./command'),
};
