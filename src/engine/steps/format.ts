import { formatSection } from '../../features/format/settings';
import { projectSettings } from '../../store/project-settings';
import type { Delivery } from '../delivery';
import type { Engine } from '../engine';

export async function handle(delivery: Delivery, engine: Engine): Promise<void> {
  const { event, project } = delivery;
  const settings = projectSettings(engine.store.config, formatSection, project);
  if (!settings.enabled) {
    if (event === 'SessionStart')
      await (await import('../projects/project-offers')).offerOnce('format', delivery, engine);
    return;
  }
  const worksAtTurnEnd = settings.timing === 'turn' || settings.lintFixes;
  const formatting = () => import('../projects/formatting');
  if (event === 'PostToolUse') await (await formatting()).afterEdit(delivery, engine, settings, worksAtTurnEnd);
  else if (event === 'Stop' && worksAtTurnEnd) await (await formatting()).atTurnEnd(delivery, engine, settings);
  else if (event === 'UserPromptSubmit' && engine.isLive) (await formatting()).prepare(delivery, engine, settings);
}
