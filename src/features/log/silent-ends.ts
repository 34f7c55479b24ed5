// A call that is refused, interrupted or left in the background gets no event of its own when it ends.
import { basename, join } from 'node:path';
import type { Payload } from '../../agents/claude/payload';
import { liveSessionIds } from '../../core/sessions';
import { readEnd } from '../../lib/system/read-end';
import { stringAt, valueAt } from '../../lib/text/json-value';
import type { Database } from '../../store/database';
import { type CallResult, CERTAINTY, findEntry, settleEntry } from './entries';
import { loseTrack, type OpenCall, openCalls } from './open-calls';
import { outputEnd, readOutputFile } from './output';
import type { LogOutcome } from './types';

const TRANSCRIPT_BYTES = 512 * 1024;
/** The client writes its transcript a moment late, so the session's latest unknown calls get another look. */
const SECOND_LOOK_ENTRIES = 20;

type Sought = Pick<OpenCall, 'id' | 'useId' | 'agentId'>;

function refusalIn(transcript: Buffer, useId: string): CallResult | undefined {
  const at = transcript.indexOf(`"is_error":true,"tool_use_id":${JSON.stringify(useId)}`);
  const end = transcript.indexOf('\n', at);
  if (at < 0 || end < 0) return undefined;
  let line: unknown;
  try {
    line = JSON.parse(transcript.toString('utf8', transcript.lastIndexOf('\n', at) + 1, end));
  } catch {
    return undefined;
  }
  const certainty = CERTAINTY.inferred;
  if (stringAt(line, 'toolCallEnded') === 'stopped_during_run') return { outcome: 'interrupted', certainty };
  if (stringAt(line, 'toolDenialKind') === undefined) return undefined;
  return { outcome: 'denied', certainty, output: outputEnd(stringAt(line, 'toolUseResult') ?? '', '') };
}

/** Only the transcript tells of a refusal by a rule, by another hook, or under `-p`. */
export function settleRefusals(db: Database, { transcript_path: main }: Payload, calls: Sought[]): void {
  if (main === undefined) return;
  for (const agent of new Set(calls.map((call) => call.agentId))) {
    const file = agent === null ? main : join(main.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent}.jsonl`);
    const transcript = readEnd(file, TRANSCRIPT_BYTES);
    for (const { id, useId, agentId } of calls) {
      const refusal = transcript && agentId === agent && refusalIn(transcript, useId);
      if (refusal) settleEntry(db, id, refusal);
    }
  }
}

const TASK_NOTIFICATION =
  /<task-id>([\w-]+)<\/task-id>\s*<tool-use-id>([^<]+)<\/tool-use-id>\s*<output-file>([^<]*)<\/output-file>\s*<status>(\w+)<\/status>\s*<summary>([^<]*)/g;
const TASK_OUTCOMES = new Map<string, LogOutcome>([
  ['completed', 'succeeded'],
  ['failed', 'failed'],
  ['killed', 'interrupted'],
  ['stopped', 'interrupted'],
]);

/** The client tells the model, in a prompt, that a background command has ended. It does not say when. */
function settleNotified(db: Database, { session_id, prompt = '' }: Payload): void {
  if (!prompt.startsWith('<task-notification>')) return;
  for (const [, taskId, useId = '', file = '', status = '', summary = ''] of prompt.matchAll(TASK_NOTIFICATION)) {
    const entry = findEntry(db, session_id, useId);
    const outcome = TASK_OUTCOMES.get(status);
    if (!entry || !outcome) continue;
    const code = /exit code (-?\d{1,10})\)?$/.exec(summary)?.[1];
    const output = basename(file) === `${taskId}.output` ? readOutputFile(file) : undefined;
    settleEntry(db, entry.id, {
      outcome,
      certainty: CERTAINTY.reported,
      exitCode: code === undefined ? undefined : Number(code),
      output: output && outputEnd(output, entry.command),
    });
  }
}

export function settleStoppedTask(db: Database, { session_id, tool_input }: Payload): void {
  const taskId = stringAt(tool_input, 'task_id') ?? stringAt(tool_input, 'shell_id');
  const call = openCalls(db, session_id).find((open) => open.taskId === taskId);
  if (call) settleEntry(db, call.id, { outcome: 'interrupted', certainty: CERTAINTY.reported });
}

const isOwnRunningCall = (call: OpenCall, { agent_id }: Payload): boolean =>
  call.outcome === 'running' && call.agentId === (agent_id ?? null);

/** Subagents and background commands outlive a turn, unless its end lists none of them. */
function endsWithTurn(call: OpenCall, payload: Payload): boolean {
  const tasks = payload.background_tasks;
  if (isOwnRunningCall(call, payload) || tasks?.length === 0) return true;
  return call.taskId !== null && tasks?.every((task) => valueAt(task, ['id']) !== call.taskId) === true;
}

const ENDED_BY: Record<string, (call: OpenCall, payload: Payload) => boolean> = {
  UserPromptSubmit: () => false,
  Interrupt: isOwnRunningCall,
  SubagentStop: isOwnRunningCall,
  Stop: endsWithTurn,
  StopFailure: endsWithTurn,
  SessionEnd: () => true,
};

/** Closes the calls that cannot be running any more after this event. */
export function settleTurn(db: Database, event: string, payload: Payload): void {
  const hasEnded = ENDED_BY[event];
  if (!hasEnded) return;
  settleNotified(db, payload);
  const open = openCalls(db, payload.session_id);
  const lost = db.all<Sought>(
    `SELECT id, use_id AS useId, agent_id AS agentId
     FROM (SELECT * FROM log_entries WHERE session_id = ? ORDER BY id DESC LIMIT ${SECOND_LOOK_ENTRIES})
     WHERE certainty = ${CERTAINTY.lostTrack}`,
    payload.session_id,
  );
  settleRefusals(db, payload, [...open.filter((call) => call.outcome === 'running'), ...lost]);
  const interruption = payload.reason === 'permission_denied' ? 'denied' : 'interrupted';
  for (const call of open.filter((call) => hasEnded(call, payload))) {
    if (event === 'Interrupt') settleEntry(db, call.id, { outcome: interruption, certainty: CERTAINTY.inferred });
    else loseTrack(db, call);
  }
}

/** A client that was killed ends its calls without a word. */
export function settleDeadSessions(db: Database): void {
  const open = openCalls(db);
  if (open.length === 0) return;
  const live = new Set(liveSessionIds(db));
  for (const call of open) if (!live.has(call.sessionId)) loseTrack(db, call);
}
