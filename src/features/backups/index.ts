import type { Feature } from '../../core/feature';

export const backups: Feature = {
  name: 'backups',
  step: () => import('./step'),
  api: () => import('./handlers'),
  commands: () => import('./command'),
};

export { backUpForAnswer, filesChangedInTurn, isCoveredByBackups, withBackup } from './links';
