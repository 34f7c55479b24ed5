import * as z from 'zod/mini';
import { RULE_LISTS } from '../../agents/claude/rules/types';
import { call } from '../../core/api/call';
import type { Coverage, PastRequest, Ranking, RuleChoice, RuleListing } from './types';
import { RANKINGS } from './types';

const project = z.optional(z.string());
const needs = z.array(z.object({ tool: z.string(), text: z.string() }));
const target = z.object({ file: z.string(), list: z.enum(RULE_LISTS) });
const existing = z.extend(target, { index: z.int(), digest: z.string() });
const change = z.object({ path: z.string(), before: z.nullable(z.string()), after: z.nullable(z.string()) });

/** Takes a rule out, puts one in, or both. With both and no `text`, the rule is moved. */
const edit = z.object({
  from: z.optional(existing),
  to: z.optional(z.extend(target, { text: z.optional(z.string()) })),
});

export type RuleEdit = z.output<typeof edit>;
export type RuleChange = z.output<typeof change>;

export const permissionsCalls = {
  'permissions.ranking': call(z.object({ project, days: z.number(), by: z.enum(RANKINGS) })).returns<Ranking>(),
  'permissions.requests': call(z.object({ repository: z.string(), family: z.string() })).returns<PastRequest[]>(),
  'permissions.choices': call(z.object({ needs })).returns<RuleChoice[]>(),
  'permissions.coverage': call(
    z.object({ project, rules: z.array(z.string()), needs: z.optional(needs) }),
  ).returns<Coverage>(),
  'permissions.wait': call(z.object({ sessionId: z.string(), callId: z.string() })).returns<number | null>(),
  'permissions.rules': call(z.object({ project })).returns<RuleListing>(),
  'permissions.preview': call(z.object({ edits: z.array(edit) })).returns<RuleChange[]>(),
  /** With `isUndo`, the changes are taken back. */
  'permissions.save': call(z.object({ changes: z.array(change), isUndo: z.optional(z.boolean()) })).returns<true>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    permissions: typeof permissionsCalls;
  }
}
