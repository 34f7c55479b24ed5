// How calls ended, as far as a payload says.

import { basename } from 'node:path';
import type { CallOutcome, ToolCall } from '../../core/event';
import { readEnd } from '../../lib/system/read-end';
import { stringAt, valueAt } from '../../lib/text/json-value';
import type { Payload } from './payload';

const MAX_DURATION_MS = 365 * 86_400_000;
/** Far more than the log keeps, since masking needs the lines before. */
const OUTPUT_FILE_BYTES = 256 * 1024;

export const readOutputFile = (file: string): string | undefined => readEnd(file, OUTPUT_FILE_BYTES)?.toString();

function shellSuccess({ tool_response: response, tool_name: tool }: Payload): CallOutcome {
  const taskId = stringAt(response, tool === 'Monitor' ? 'taskId' : 'backgroundTaskId');
  if (taskId !== undefined) return { how: 'background', taskId };
  // Of a long output, the payload has only the start.
  const file = stringAt(response, 'persistedOutputPath');
  const stdout = valueAt(response, ['isImage']) ? '' : (file && readOutputFile(file)) || stringAt(response, 'stdout');
  const output = [stdout, stringAt(response, 'stderr')].filter(Boolean).join('\n');
  if (valueAt(response, ['interrupted'])) return { how: 'interrupted', output };
  // The client explains, and does not give, a code that is no error: 1 from grep, diff or test, but more from robocopy.
  if (stringAt(response, 'returnCodeInterpretation') === undefined) return { how: 'succeeded', exitCode: 0, output };
  return { how: 'succeeded', exitCode: tool === 'Bash' ? 1 : undefined, output };
}

function mcpText(response: unknown): string {
  if (typeof response === 'string') return response;
  if (!Array.isArray(response)) return JSON.stringify(response) ?? '';
  return response.flatMap((block) => stringAt(block, 'text') ?? []).join('\n');
}

const durationOf = ({ duration_ms: ms = -1 }: Payload): number | undefined =>
  ms >= 0 && ms < MAX_DURATION_MS ? Math.round(ms) : undefined;

export function successOf(payload: Payload, { action }: ToolCall): CallOutcome {
  const durationMs = durationOf(payload);
  if (action.kind === 'shell') return { ...shellSuccess(payload), durationMs };
  if (action.kind === 'questions') {
    const answers = action.questions.flatMap(
      ({ question }) => stringAt(valueAt(payload.tool_response, ['answers']), question) ?? [],
    );
    return { how: 'succeeded', durationMs, output: answers.join('\n') };
  }
  return { how: 'succeeded', durationMs, output: action.kind === 'mcp' ? mcpText(payload.tool_response) : undefined };
}

export function failureOf(payload: Payload): CallOutcome {
  const { error = '', is_interrupt } = payload;
  const [line = '', code] = /^Exit code (-?\d{1,10})(?:\r?\n|$)/.exec(error) ?? [];
  return {
    how: is_interrupt ? 'interrupted' : 'failed',
    exitCode: code === undefined ? undefined : Number(code),
    durationMs: durationOf(payload),
    output: error.slice(line.length),
  };
}

const TASK_NOTIFICATION =
  /<task-id>([\w-]+)<\/task-id>\s*<tool-use-id>([^<]+)<\/tool-use-id>\s*<output-file>([^<]*)<\/output-file>\s*<status>(\w+)<\/status>\s*<summary>([^<]*)/g;

/** By the status of a background task that is over. */
export const TASK_OUTCOMES = new Map<string, CallOutcome['how']>([
  ['completed', 'succeeded'],
  ['failed', 'failed'],
  ['killed', 'interrupted'],
  ['stopped', 'interrupted'],
]);

/** The client tells the model, in a prompt, that a background command has ended. It does not say when. */
export function endedCallsIn(prompt: string): { id: string; outcome: CallOutcome }[] {
  if (!prompt.startsWith('<task-notification>')) return [];
  return [...prompt.matchAll(TASK_NOTIFICATION)].flatMap(
    ([, taskId, id = '', file = '', status = '', summary = '']) => {
      const how = TASK_OUTCOMES.get(status);
      if (!how) return [];
      const code = /exit code (-?\d{1,10})\)?$/.exec(summary)?.[1];
      const output = basename(file) === `${taskId}.output` ? readOutputFile(file) : undefined;
      return { id, outcome: { how, exitCode: code === undefined ? undefined : Number(code), output } };
    },
  );
}
