import type { JsonObject } from '../../lib/text/json-value';

export type PermissionDecision =
  | { behavior: 'allow'; updatedInput?: JsonObject; updatedPermissions?: unknown[] }
  | { behavior: 'deny'; message?: string; interrupt?: true };

/** What Hooktray has to say about one event. PreToolUse has no `allow`: that would skip the person's own prompt. */
export interface Reply {
  /** PreToolUse: stop the call, or have the person decide. */
  stop?: { decision: 'deny' | 'ask'; reason: string };
  /** PermissionRequest: the person's answer. */
  decision?: PermissionDecision;
  /** Lines for Claude. On Stop they make it continue. */
  context: string[];
  /** Lines shown to the person in the terminal. */
  notes: string[];
}

/** A deny outranks an ask; two asks keep both reasons. */
export function stopCall(reply: Reply, decision: 'deny' | 'ask', reason: string): void {
  if (reply.stop?.decision === 'deny') return;
  reply.stop = { decision, reason: reply.stop?.decision === decision ? `${reply.stop.reason}\n${reason}` : reason };
}

/** One line of JSON, or nothing at all for "no opinion". */
export function serializeReply(event: string, { stop, decision, context, notes }: Reply): string {
  const specific = {
    ...(stop && { permissionDecision: stop.decision, permissionDecisionReason: stop.reason }),
    ...(decision && { decision }),
    ...(context.length > 0 && { additionalContext: context.join('\n') }),
  };
  const output = {
    ...(notes.length > 0 && { systemMessage: notes.join('\n') }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event, ...specific } }),
  };
  return Object.keys(output).length > 0 ? JSON.stringify(output) : '';
}
