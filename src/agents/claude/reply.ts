import type { AgentEvent } from '../../core/event';
import type { Reply } from '../../core/reply';
import type { JsonObject } from '../../lib/text/json-value';

/** Several choices as the terminal writes them: one that could be read as two is quoted. */
const joined = (choices: string | string[] = ''): string =>
  typeof choices === 'string'
    ? choices
    : choices.map((choice) => (/, |"/.test(choice) ? JSON.stringify(choice) : choice)).join(', ');

function decisionFor(
  answer: NonNullable<Reply['answer']>,
  { call, suggestions, widerSuggestions }: AgentEvent<'request'>,
): JsonObject {
  switch (answer.type) {
    case 'allow':
      return { behavior: 'allow' };
    case 'always':
      if (answer.rule) return { behavior: 'allow', updatedPermissions: [answer.rule] };
      return { behavior: 'allow', updatedPermissions: answer.wider ? widerSuggestions : suggestions };
    case 'deny':
      return { behavior: 'deny', message: answer.reason, ...(answer.stop && { interrupt: true }) };
    // The client ignores an allow without `updatedInput` for a plan and for questions.
    case 'approve': {
      const updatedPermissions = [{ type: 'setMode', mode: answer.mode, destination: 'session' }];
      return { behavior: 'allow', updatedInput: call.input, updatedPermissions };
    }
    case 'answers': {
      const questions = call.action.kind === 'questions' ? call.action.questions : [];
      const answers = Object.fromEntries(
        questions.map(({ question }, index) => [question, joined(answer.answers[index])]),
      );
      return { behavior: 'allow', updatedInput: { ...call.input, answers } };
    }
  }
}

/** One line of JSON, or nothing at all for "no opinion". */
export function writeReply(hook: string, { stop, answer, context, notes }: Reply, event?: AgentEvent): string {
  const specific = {
    ...(stop && { permissionDecision: stop.decision, permissionDecisionReason: stop.reason }),
    ...(answer && event?.kind === 'request' && { decision: decisionFor(answer, event) }),
    ...(context.length > 0 && { additionalContext: context.join('\n') }),
  };
  const output = {
    ...(notes.length > 0 && { systemMessage: notes.join('\n') }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: hook, ...specific } }),
  };
  return Object.keys(output).length > 0 ? JSON.stringify(output) : '';
}
