import type { Payload } from '../../agents/claude/payload';
import { backgroundTaskOf } from '../../agents/claude/tools';
import { stringAt, valueAt } from '../../lib/text/json-value';
import { type CallResult, CERTAINTY } from './entries';
import { outputEnd, readOutputFile } from './output';
import type { LogKind } from './types';

type Reading = Omit<CallResult, 'certainty' | 'durationMs'>;

function shellSuccess(payload: Payload): Reading {
  const { tool_response: response, tool_name: tool } = payload;
  const taskId = backgroundTaskOf(payload);
  if (taskId !== undefined) return { outcome: 'background', taskId };
  // Of a long output, the payload has only the start.
  const file = stringAt(response, 'persistedOutputPath');
  const stdout = valueAt(response, ['isImage']) ? '' : (file && readOutputFile(file)) || stringAt(response, 'stdout');
  const output = [stdout, stringAt(response, 'stderr')].filter(Boolean).join('\n');
  if (valueAt(response, ['interrupted'])) return { outcome: 'interrupted', output };
  // The client explains, and does not give, a code that is no error: 1 from grep, diff or test, but more from robocopy.
  const meaning = stringAt(response, 'returnCodeInterpretation');
  if (meaning === undefined) return { outcome: 'succeeded', exitCode: 0, output };
  return { outcome: 'succeeded', exitCode: tool === 'Bash' ? 1 : undefined, output };
}

function mcpText(response: unknown): string {
  if (typeof response === 'string') return response;
  if (!Array.isArray(response)) return JSON.stringify(response) ?? '';
  return response.flatMap((block) => stringAt(block, 'text') ?? []).join('\n');
}

const SUCCESS: Record<LogKind, (payload: Payload) => Reading> = {
  shell: shellSuccess,
  edit: () => ({ outcome: 'succeeded' }),
  mcp: ({ tool_response }) => ({ outcome: 'succeeded', output: mcpText(tool_response) }),
};

function failure({ error = '', is_interrupt }: Payload): Reading {
  const [line = '', code] = /^Exit code (-?\d{1,10})(?:\r?\n|$)/.exec(error) ?? [];
  return {
    outcome: is_interrupt ? 'interrupted' : 'failed',
    exitCode: code === undefined ? undefined : Number(code),
    output: error.slice(line.length),
  };
}

const MAX_DURATION_MS = 365 * 86_400_000;

/** What an event says about how its call ended, if it says anything. `command` helps to mask the output. */
export function reportedResult(
  event: string,
  kind: LogKind,
  payload: Payload,
  command: string,
): CallResult | undefined {
  if (event === 'PermissionDenied') {
    return { outcome: 'denied', certainty: CERTAINTY.reported, output: outputEnd(payload.reason ?? '', command) };
  }
  if (event !== 'PostToolUse' && event !== 'PostToolUseFailure') return undefined;
  const reading = event === 'PostToolUse' ? SUCCESS[kind](payload) : failure(payload);
  if (reading.outcome === 'background') return { ...reading, certainty: CERTAINTY.detached };
  const { duration_ms: duration = -1 } = payload;
  return {
    ...reading,
    certainty: CERTAINTY.reported,
    durationMs: duration >= 0 && duration < MAX_DURATION_MS ? Math.round(duration) : undefined,
    output: reading.output && outputEnd(reading.output, command),
  };
}
