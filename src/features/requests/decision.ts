import type { PermissionDecision } from '../../agents/claude/reply';
import type { JsonObject } from '../../lib/text/json-value';
import { Problem } from '../../lib/text/problem';
import type { Answer, PendingRequest } from './types';

const DENIED = 'The user denied this request.';

/** Undefined leaves the request to the client. Throws if the answer is not one that this request offers. */
export function decisionFor(
  request: PendingRequest,
  input: JsonObject,
  answer: Answer,
): PermissionDecision | undefined {
  const { content, suggestions } = request;
  const isPlain = content.type !== 'questions' && content.type !== 'plan';
  if (answer.type === 'terminal') return undefined;
  if (answer.type === 'deny') {
    return { behavior: 'deny', message: answer.reason?.trim() || DENIED, ...(answer.stop && { interrupt: true }) };
  }
  if (answer.type === 'allow' && isPlain) return { behavior: 'allow' };
  if (answer.type === 'always' && isPlain && suggestions.length > 0) {
    return { behavior: 'allow', updatedPermissions: suggestions };
  }
  // The client ignores an allow without `updatedInput` for these two tools.
  if (answer.type === 'approve' && content.type === 'plan') {
    const updatedPermissions = [{ type: 'setMode', mode: answer.mode, destination: 'session' }];
    return { behavior: 'allow', updatedInput: input, updatedPermissions };
  }
  if (answer.type === 'answers' && content.type === 'questions' && answer.answers.length === content.questions.length) {
    const answers = Object.fromEntries(
      content.questions.map(({ question }, index) => [question, answer.answers[index]]),
    );
    return { behavior: 'allow', updatedInput: { ...input, answers } };
  }
  throw new Problem('That answer does not fit this request.', '该回答不适用于此请求。');
}
