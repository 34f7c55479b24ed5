import type { Feature } from '../../core/feature';

export const hooks: Feature = {
  name: 'hooks',
  step: () => import('./step'),
  api: () => import('./handlers'),
  commands: () => import('./command'),
};

export { commandLine } from './bench/command-line';
export { offerSwitchedOffHooks } from './cli/switched-off-offer';
export { skipReasons } from './doctor';
