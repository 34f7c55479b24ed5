import * as z from 'zod/mini';
import { type Localized, localized } from '../../lib/text/localized';
import { configSection } from '../../store/config-section';
import { BUILT_IN_RULES, isBuiltIn } from './catalog';
import { LEVELS } from './types';

export const MAX_PATTERN_LENGTH = 1_000;
export const MAX_RULES = 1_000;
export const MAX_PAUSE_MINUTES = 24 * 60;

export const levelSchema = z.enum(LEVELS);

/** `project` is a repository's folder. Without it, a rule or an exception holds everywhere. */
export const ownRuleSchema = z.object({
  kind: z.enum(['path', 'command']),
  pattern: z.string(),
  level: z._default(levelSchema, 'deny'),
  /** A path rule stops reading too. */
  reads: z.optional(z.boolean()),
  /** Told to Claude when the rule fires. */
  advice: z.optional(z.string().check(z.maxLength(MAX_PATTERN_LENGTH))),
  project: z.optional(z.string()),
});
export type OwnRule = z.output<typeof ownRuleSchema>;

export const exceptionSchema = z.object({
  rule: z.string(),
  pattern: z.string(),
  project: z.optional(z.string()),
  /** The fingerprint of one call, which then passes every rule. The pattern only says which call that is. */
  call: z.optional(z.string()),
});
export type Exception = z.output<typeof exceptionSchema>;

/** The lists are checked entry by entry, so that one damaged rule does not take the others with it. */
export const guardSection = configSection(
  'guard',
  {
    levels: z.record(z.string(), levelSchema),
    projectLevels: z.record(z.string(), z.record(z.string(), levelSchema)),
    rules: z.array(z.unknown()),
    exceptions: z.array(z.unknown()),
    /** An ask that nobody answers is denied after this long. Zero lets it wait. */
    denyAfterSeconds: z.int().check(z.gte(0), z.lte(86_400)),
  },
  { levels: {}, projectLevels: {}, rules: [], exceptions: [], denyAfterSeconds: 300 },
);

export const idOf = ({ kind, pattern }: Pick<OwnRule, 'kind' | 'pattern'>): string => `${kind}:${pattern}`;

export function titleOf(id: string): Localized {
  if (isBuiltIn(id)) return BUILT_IN_RULES[id].title;
  const pattern = id.slice(id.indexOf(':') + 1);
  return id.startsWith('path:')
    ? localized(`Protected path ${pattern}`, `受保护的路径 ${pattern}`)
    : localized(`Command rule “${pattern}”`, `命令规则“${pattern}”`);
}
