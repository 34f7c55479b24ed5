import { join } from 'node:path';
import { apiOf } from '../../core/api/handlers';
import type { Engine } from '../../core/engine';
import { Problem } from '../../lib/text/problem';
import { findProject } from '../../store/projects';
import { type GuardOverview, guardCalls, type RuleStatus } from './calls';
import { BUILT_IN_RULES } from './catalog';
import { addException, removeException, removeRule, saveRule, setLevel, tidyRule } from './editing';
import { exactly } from './explain';
import { countHits, deleteHits, findHit, listHits } from './hits';
import { pause } from './pause';
import { watchPause } from './pause-alarm';
import { policyFor, readRulebook } from './policy';
import { shellCall } from './read-call';
import { ownRuleSchema } from './settings';
import { replayThread } from './threads';
import { verdictOn } from './verdicts';

function overview(engine: Engine, project: string | undefined): GuardOverview {
  const rulebook = readRulebook(engine.store.config);
  const hits = countHits(engine.store.db, project);
  const isShown = (entry: { project?: string }): boolean => !project || !entry.project || entry.project === project;
  const statusOf = (id: string, home = project): RuleStatus => {
    const isOverridden = project !== undefined && Object.hasOwn(rulebook.projectLevels[project] ?? {}, id);
    const overrides = isOverridden ? policyFor(rulebook, '').levelOf(id) : undefined;
    return { id, level: policyFor(rulebook, home ?? '').levelOf(id), overrides, hits: hits.get(id) ?? 0 };
  };
  const own = rulebook.rules
    .filter(isShown)
    .map((rule) => ({ ...statusOf(rule.id, rule.project), own: ownRuleSchema.parse(rule) }));
  return {
    rules: [...own, ...Object.keys(BUILT_IN_RULES).map((id) => statusOf(id))],
    exceptions: rulebook.exceptions.filter(isShown),
    problems: rulebook.problems,
  };
}

async function changing<T>(engine: Engine, change: T | Promise<T>): Promise<T> {
  const result = await change;
  engine.changed('guard');
  return result;
}

export const api = apiOf(guardCalls, {
  'guard.overview': (engine, { project }) => overview(engine, project),
  'guard.hits': (engine, { rule, project, limit }) => listHits(engine.store.db, { rule, repository: project, limit }),
  'guard.clearHits': (engine) => changing(engine, deleteHits(engine.store.db, {})),
  'guard.setLevel': (engine, { level, ...key }) => changing(engine, setLevel(engine.store.config, key, level)),
  'guard.saveRule': (engine, { rule, replaces }) => changing(engine, saveRule(engine.store.config, rule, replaces)),
  'guard.removeRule': (engine, key) => changing(engine, removeRule(engine.store.config, key)),
  'guard.replay': (engine, rule) => replayThread(engine).run('replay', tidyRule(rule)),
  'guard.addException': (engine, exception) => changing(engine, addException(engine.store.config, exception)),
  'guard.exceptHit': (engine, { id }) => {
    const hit = findHit(engine.store.db, id);
    if (!hit) throw new Problem('That stop is no longer in the list.', '该拦截记录已不在列表中。');
    const exception = exactly(hit);
    if (!exception) {
      throw new Problem(
        'An earlier version recorded this stop without its whole call. Add an exception to the rule instead.',
        '这条拦截记录来自旧版本，没有保存完整的调用。请改为在规则中添加例外。',
      );
    }
    return changing(engine, addException(engine.store.config, exception));
  },
  'guard.removeException': (engine, exception) => changing(engine, removeException(engine.store.config, exception)),
  'guard.check': (engine, { command, folder, powershell }) => {
    const { home } = engine.store.locations;
    // With no project chosen, an empty one stands in: the home folder itself would make everything "inside".
    const cwd = folder ?? join(home, 'project');
    const place = { cwd, project: findProject(cwd, home), env: {} };
    return verdictOn(engine, shellCall(command, powershell), place, { ignoresState: folder === undefined });
  },
  'guard.pauseState': (engine) => ({ until: watchPause(engine) }),
  'guard.pause': (engine, { minutes }) => {
    pause(engine.store.locations.data, minutes);
    watchPause(engine);
    engine.changed('guard');
  },
});
