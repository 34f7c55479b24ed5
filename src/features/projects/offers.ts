import { relative } from 'node:path';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { postNotice } from '../../core/notices';
import type { Localized } from '../../lib/text/localized';
import { type Listing, surveyProject } from '../../store/project-files';
import type { ProjectSection } from '../../store/project-section';
import { hasProjectSettings } from '../../store/project-settings';
import { readState, writeState } from '../../store/state';
import { environmentsOf, formattersOf } from '../environment/project-tools';
import { environmentSection, SOURCE_NAMES } from '../environment/settings';
import { formatSection, LINTERS, TOOL_NAMES } from '../format/settings';

/** The session's start waits for this survey, so it is smaller than the Projects view's. */
const FOLDERS_SURVEYED = 100;
const FILES_NAMED = 8;

interface Offer {
  section: ProjectSection<{ enabled: boolean }>;
  /** Each finding's name, and the file that shows it. */
  find(delivery: Delivery, engine: Engine, survey: Listing[]): Promise<[name: string, because: string][]>;
  title(names: string): Localized;
}

const OFFERS: Record<'format' | 'environment', Offer> = {
  format: {
    section: formatSection,
    find: async ({ project, env }, engine, survey) =>
      (await formattersOf(engine, project, env, survey))
        .filter(({ id }) => !LINTERS.includes(id))
        .map(({ id, because }) => [TOOL_NAMES[id], because[0] ?? '']),
    title: (names) => ({ en: `Format Claude's edits with ${names}?`, zh: `要用 ${names} 格式化 Claude 的编辑吗？` }),
  },
  environment: {
    section: environmentSection,
    find: async ({ project, env }, engine, survey) =>
      environmentsOf(engine, project, env, survey).map(({ id, because }) => [SOURCE_NAMES[id], because]),
    title: (names) => ({
      en: `Run Claude's commands in the project's environment (${names})?`,
      zh: `要在项目环境（${names}）中运行 Claude 的命令吗？`,
    }),
  },
};

/** Both offers of one event look at the same folders. */
const surveys = new WeakMap<Delivery, Listing[]>();

/** Reads files and runs nothing. A project for which the person has made a choice, on or off, gets no offer. */
export async function offerOnce(feature: keyof typeof OFFERS, delivery: Delivery, engine: Engine): Promise<void> {
  const { config, db, locations } = engine.store;
  const { project } = delivery;
  const { section, find, title } = OFFERS[feature];
  const key = `offer:${feature}:${project.repository}`;
  if (hasProjectSettings(config, section, project) || readState(db, key)) return;
  const survey = surveys.get(delivery) ?? (await surveyProject(project.root, locations.home, FOLDERS_SURVEYED));
  surveys.set(delivery, survey);
  const found = await find(delivery, engine, survey);
  if (found.length === 0) return;
  db.transaction(() => {
    // The notice alone would not do: the person may clear the Inbox.
    writeState(db, key, true);
    postNotice(engine, {
      key,
      kind: 'offer',
      title: title([...new Set(found.map(([name]) => name))].join(', ')),
      body: found
        .slice(0, FILES_NAMED)
        .map(([name, file]) => `${name} (${relative(project.root, file)})`)
        .join(', '),
      project: project.root,
      link: { view: 'projects', params: { project: project.root, tab: feature } },
    });
  });
}
