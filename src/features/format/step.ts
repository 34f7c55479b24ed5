import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { projectSettings } from '../../store/project-settings';
import { formatSection } from './settings';

export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const { event, project } = delivery;
  const settings = projectSettings(engine.store.config, formatSection, project);
  if (!settings.enabled) {
    if (event === 'SessionStart') await (await import('../projects/offers')).offerOnce('format', delivery, engine);
    return;
  }
  const worksAtTurnEnd = settings.timing === 'turn' || settings.lintFixes;
  const formatting = () => import('./formatting');
  if (event === 'PostToolUse') await (await formatting()).afterEdit(delivery, engine, settings, worksAtTurnEnd);
  else if (event === 'Stop' && worksAtTurnEnd) await (await formatting()).atTurnEnd(delivery, engine, settings);
  else if (event === 'UserPromptSubmit' && engine.isLive) (await formatting()).prepare(delivery, engine, settings);
}
