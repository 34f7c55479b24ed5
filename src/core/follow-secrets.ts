import { learnProjectSecrets } from '../store/project-secrets';
import type { Delivery } from './delivery';
import type { Engine } from './engine';

/** A new .env file comes from the person between prompts, or from a call that names one. */
function mayBringEnvFile(delivery: Delivery): boolean {
  if (delivery.kind !== 'call-end') return delivery.kind === 'session-start' || delivery.kind === 'prompt';
  const { action } = delivery.call;
  if (action.kind === 'edit') return action.files.some(({ path }) => path.includes('.env'));
  return action.kind === 'shell' && /\.env\b/.test(action.command);
}

/** Runs before anything of an event is stored or shown, so that the project's own secrets are masked in it. */
export function followSecrets(delivery: Delivery, { store }: Engine): void {
  learnProjectSecrets(delivery.project, store.locations.home, mayBringEnvFile(delivery));
}
