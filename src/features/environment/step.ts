import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { projectSettings } from '../../store/project-settings';
import { rememberClientEnvironment } from './client-environment';
import { writeBlock } from './env-file';
import { environmentSection } from './settings';

export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const { event, project, env } = delivery;
  const settings = projectSettings(engine.store.config, environmentSection, project);
  const envFile = env.CLAUDE_ENV_FILE;
  if (event === 'SessionStart') rememberClientEnvironment(engine, project, env);
  if (!envFile) return;
  if (settings.enabled) {
    const { activateSession, followSession } = await import('./activating');
    await (event === 'SessionStart' ? activateSession : followSession)(delivery, engine, envFile, settings);
  } else if (event === 'SessionStart') {
    // A resumed session may have lines from when the feature was on.
    writeBlock(envFile, []);
    await (await import('../projects/offers')).offerOnce('environment', delivery, engine);
  }
}
