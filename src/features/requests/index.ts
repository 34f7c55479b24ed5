import type { Feature } from '../../core/feature';

export const requests: Feature = {
  name: 'requests',
  step: () => import('./step'),
  api: () => import('./handlers'),
};

export { requestDesk } from './request-desk';
