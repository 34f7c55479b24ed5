import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import type { Step } from '../../core/feature';
import { projectSettings } from '../../store/project-settings';
import { deleteRuns } from './history';
import type { FormatSettings } from './settings';
import { formatSection } from './settings';

const settingsOf = ({ project }: Delivery, { store }: Engine): FormatSettings =>
  projectSettings(store.config, formatSection, project);

const worksAtTurnEnd = ({ timing, lintFixes }: FormatSettings): boolean => timing === 'turn' || lintFixes;

/** Loaded on demand, since most projects have formatting off. */
const formatting = (): Promise<typeof import('./formatting')> => import('./formatting');

export const step: Step = {
  on: {
    async prompt(delivery, engine) {
      const settings = settingsOf(delivery, engine);
      if (settings.enabled) (await formatting()).prepare(delivery, engine, settings);
    },
    async 'call-end'(delivery, engine) {
      const { action } = delivery.call;
      if (action.kind !== 'edit' || delivery.outcome.how !== 'succeeded') return;
      const settings = settingsOf(delivery, engine);
      if (settings.enabled)
        await (await formatting()).afterEdit(delivery, engine, action.files, settings, worksAtTurnEnd(settings));
    },
    async 'turn-end'(delivery, engine) {
      if (delivery.subagent || delivery.how !== 'finished') return;
      const settings = settingsOf(delivery, engine);
      if (settings.enabled && worksAtTurnEnd(settings))
        await (await formatting()).atTurnEnd(delivery, engine, settings);
    },
  },
  forget(engine, { calls, ...whole }) {
    if (!calls) engine.writes.add(() => deleteRuns(engine.store.db, whole));
  },
};
