import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import type { Localized } from '../../lib/text/localized';
import {
  type Exception,
  exceptionSchema,
  levelSchema,
  MAX_PAUSE_MINUTES,
  type OwnRule,
  ownRuleSchema,
} from './settings';
import type { Hit, Level, Replay, Verdict } from './types';

export interface RuleStatus {
  id: string;
  /** In the chosen project, or else everywhere. */
  level: Level;
  /** What the level would be without the chosen project's override, if it has one. */
  overrides?: Level;
  hits: number;
  /** Absent for a built-in rule. */
  own?: OwnRule;
}

export interface GuardOverview {
  rules: RuleStatus[];
  exceptions: Exception[];
  /** What is damaged in config.json. */
  problems: Localized[];
}

/** Everywhere in these calls, `project` is a repository's folder. */
const project = z.optional(z.string());
const ruleKey = z.object({ id: z.string(), project });

export const guardCalls = {
  'guard.overview': call(z.object({ project })).returns<GuardOverview>(),
  'guard.hits': call(z.object({ rule: z.optional(z.string()), project, limit: z.int().check(z.gte(1)) })).returns<
    Hit[]
  >(),
  'guard.clearHits': call(noInput).returns<void>(),
  /** Null takes a project's override away. */
  'guard.setLevel': call(z.extend(ruleKey, { level: z.nullable(levelSchema) })).returns<void>(),
  'guard.saveRule': call(z.object({ rule: ownRuleSchema, replaces: z.optional(ruleKey) })).returns<
    z.output<typeof ruleKey>
  >(),
  'guard.removeRule': call(ruleKey).returns<void>(),
  /** What a rule would have stopped among the logged commands. Refuses a rule that could not be saved. */
  'guard.replay': call(ownRuleSchema).returns<Replay>(),
  'guard.addException': call(exceptionSchema).returns<Exception>(),
  /** Lets through exactly what one hit stopped, in its project only. */
  'guard.exceptHit': call(z.object({ id: z.int() })).returns<Exception>(),
  'guard.removeException': call(exceptionSchema).returns<void>(),
  /** Judges a command as if it were run in `folder`. Nothing runs. */
  'guard.check': call(
    z.object({ command: z.string(), folder: z.optional(z.string()), powershell: z.optional(z.boolean()) }),
  ).returns<Verdict>(),
  'guard.pauseState': call(noInput).returns<{ until: number | null }>(),
  /** Zero resumes. */
  'guard.pause': call(z.object({ minutes: z.number().check(z.gte(0), z.lte(MAX_PAUSE_MINUTES)) })).returns<void>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    guard: typeof guardCalls;
  }
}
