import type { Feature } from '../../core/feature';
import type { Locations } from '../../store/locations';
import type { ClientVerdict } from './types';

export const permissions: Feature = {
  name: 'permissions',
  step: () => import('./step'),
  api: () => import('./handlers'),
  commands: () => import('./command'),
};

/** What Claude Code's own rules do with a command in a session that was started in `cwd`. */
export const clientVerdict = async (
  locations: Locations,
  cwd: string,
  command: string,
  isPowerShell?: boolean,
): Promise<ClientVerdict> => (await import('./explain')).verdictOnCommand(locations, cwd, command, isPowerShell);
