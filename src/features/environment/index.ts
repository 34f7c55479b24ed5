import type { Feature } from '../../core/feature';

export const environment: Feature = {
  name: 'environment',
  step: () => import('./step'),
};

export { lastClientEnvironment, ownEnvironment } from './client-environment';
export { recentActivations, sessionActivations } from './history';
export { belongsTo, environmentFolder, environmentsOf, previewOf, toolEnvironments } from './in-project';
export { projectVariables, removeVariable, replaceVariable, setVariable } from './variables';
