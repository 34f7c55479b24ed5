import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { apiOf } from '../../core/api/handlers';
import { type Engine, perEngine } from '../../core/engine';
import { startFoldersIn } from '../../core/sessions';
import { readVersion, versionsOf } from '../../core/settings-history';
import { loginEnvironment } from '../../lib/system/login-environment';
import { foldersOfPath } from '../../lib/system/programs';
import { Problem } from '../../lib/text/problem';
import { maskJson } from '../../lib/text/secrets';
import { findProject } from '../../store/projects';
import { runTrial } from './bench/trial';
import { hooksCalls, type KeptDrafts, keptDrafts } from './calls';
import { hasKeptDrafts, keepDrafts, takeDrafts } from './kept-drafts';
import { dismissLoss } from './outside-changes';
import { markReviewed } from './review';
import { planSwitchingOn } from './save';
import { announce, watchSettings } from './settings-watch';
import { editableSources, settingsVariables, sourceAt } from './sources';
import { seenInSessions } from './step';
import { switchedOffHooks } from './switched-off';
import { isTracked } from './tracked';
import { isEditable, type Source } from './types';
import { hooksWorker, runsWorker } from './work';

const trials = perEngine((engine) => {
  const running = new Map<string, { stop: AbortController; done: Promise<unknown> }>();
  engine.onClose(async () => {
    for (const { stop } of running.values()) stop.abort();
    await Promise.allSettled([...running.values()].map(({ done }) => done));
  });
  return running;
});

function editable({ store }: Engine, path: string): Source {
  const source = sourceAt(store.locations, path);
  if (isEditable(source)) return source;
  throw new Problem(`${path} is not a user, project or local settings file.`, `${path} 不是用户、项目或本地设置文件。`);
}

/** Not those of another Claude Code folder, whose files the editor would not show. */
function usableDrafts({ store }: Engine, value: unknown): KeptDrafts | undefined {
  const { data: drafts } = keptDrafts.safeParse(value);
  if (!drafts) return undefined;
  const shown = editableSources(store.locations, drafts.project).map(({ path }) => path);
  const forms = [drafts.hookForm, drafts.recipeForm].flatMap((form) => form?.path ?? []);
  return [...Object.keys(drafts.byPath), ...forms].every((path) => shown.includes(path)) ? drafts : undefined;
}

function subfoldersOf({ store }: Engine, folder: string): string[] {
  const { root } = findProject(folder, store.locations.home);
  return startFoldersIn(store.db, root).filter((start) => existsSync(join(start, '.claude')));
}

/** A session's own PATH where one was seen: a tray app's lacks what the person's shell adds. */
async function clientEnvironment(engine: Engine, project?: string): Promise<NodeJS.ProcessEnv> {
  const { environments } = seenInSessions(engine);
  const seen = environments.get(project ?? '') ?? [...environments.values()].at(-1);
  // Windows calls it Path, and of two spellings a child would get only one.
  const own = Object.entries(process.env).filter(([name]) => !/^(?:ELECTRON_|path$)/i.test(name));
  const isWindows = process.platform === 'win32';
  const login = !seen && engine.host === 'tray' && !isWindows ? await loginEnvironment() : {};
  const env = {
    ...Object.fromEntries(own),
    PATH: process.env.PATH,
    ...login,
    ...seen,
    ...settingsVariables(editableSources(engine.store.locations, project)),
  };
  // A session's PATH comes as Git Bash writes it.
  return isWindows ? { ...env, PATH: foldersOfPath(env.PATH).join(delimiter) } : env;
}

export const api = apiOf(hooksCalls, {
  'hooks.overview': async (engine, { project }) => {
    const { sources, news } = await hooksWorker(engine).run('examine', project);
    watchSettings(engine, project);
    for (const item of news) announce(engine, item);
    return { project, sources, subfolders: project ? subfoldersOf(engine, project) : [] };
  },
  'hooks.check': (engine, { path, text }) => hooksWorker(engine).run('check', editable(engine, path), text),
  'hooks.fixAll': (engine, { path, text }) => hooksWorker(engine).run('fixAll', editable(engine, path), text),
  'hooks.runs': (engine, { project, path, key }) => runsWorker(engine).run('runs', project, path, key),
  'hooks.runTroubles': (engine, { project }) => runsWorker(engine).run('troubles', project),
  'hooks.isTracked': (engine, { path }) => isTracked(editable(engine, path).path),
  'hooks.save': async (engine, { changes, cause }) => {
    for (const { path } of changes) editable(engine, path);
    await hooksWorker(engine)
      .run('save', changes, cause)
      .finally(() => engine.changed('hooks'));
    return true as const;
  },
  'hooks.keepDrafts': ({ store }, { windowId, drafts }) => keepDrafts(store.locations.data, windowId, drafts),
  'hooks.hasDrafts': (engine) => hasKeptDrafts(engine.store.locations.data, (value) => usableDrafts(engine, value)),
  'hooks.takeDrafts': (engine, { windowId }) =>
    takeDrafts(engine.store.locations.data, windowId, (value) => usableDrafts(engine, value)),
  'hooks.history': ({ store }, { path }) => versionsOf(store.db, path),
  'hooks.version': ({ store }, { id }) => readVersion(store.db, id),
  'hooks.dismissLoss': (engine, { path }) => {
    dismissLoss(engine.store.db, path);
    engine.changed('hooks');
  },
  'hooks.markReviewed': (engine, { path, fingerprints }) => {
    markReviewed(engine.store.db, path, fingerprints);
    engine.changed('hooks');
  },
  'hooks.switchedOff': ({ store }) => switchedOffHooks(store.db),
  'hooks.planSwitchingOn': (engine, { path }) => planSwitchingOn(engine.store.db, editable(engine, path).path),
  'hooks.recentPayloads': (engine, { event }) =>
    seenInSessions(engine)
      .payloads.of(event)
      .map(({ raw, ...rest }) => ({
        ...rest,
        text: maskJson(raw, 2),
      })),
  'hooks.runTrial': async (engine, { id, hook, payload, project, pluginRoot }) => {
    const folder = project ?? engine.store.locations.home;
    const stop = new AbortController();
    const done = clientEnvironment(engine, project).then((env) =>
      runTrial(hook, payload, { folder, pluginRoot, env }, stop.signal),
    );
    trials(engine).set(id, { stop, done });
    return done.finally(() => trials(engine).delete(id));
  },
  'hooks.stopTrial': (engine, { id }) => trials(engine).get(id)?.stop.abort(),
});
