// What only the client's transcript tells.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { SoughtCall } from '../../core/agent';
import type { CallOutcome, Client } from '../../core/event';
import { readEnd } from '../../lib/system/read-end';
import { groupBy } from '../../lib/text/group-by';
import { tryJsonObject } from '../../lib/text/json-document';
import { stringAt } from '../../lib/text/json-value';

const SEARCHED_BYTES = 512 * 1024;

const transcriptOf = ({ transcript }: Client, subagentId: string): string | undefined =>
  transcript && subagentId
    ? join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${subagentId}.jsonl`)
    : transcript;

function refusalIn(transcript: Buffer, callId: string): CallOutcome | undefined {
  const at = transcript.indexOf(`"is_error":true,"tool_use_id":${JSON.stringify(callId)}`);
  const end = transcript.indexOf('\n', at);
  if (at < 0 || end < 0) return undefined;
  const line = tryJsonObject(transcript.toString('utf8', transcript.lastIndexOf('\n', at) + 1, end));
  if (stringAt(line, 'toolCallEnded') === 'stopped_during_run') return { how: 'interrupted' };
  return stringAt(line, 'toolDenialKind') === undefined
    ? undefined
    : { how: 'denied', output: stringAt(line, 'toolUseResult') };
}

/** No event tells of a refusal by a rule, by another hook, or under `-p`. */
export function refusals(client: Client, calls: SoughtCall[]): Map<string, CallOutcome> {
  const found = new Map<string, CallOutcome>();
  for (const [subagentId, own] of groupBy(calls, (call) => call.subagentId)) {
    const file = transcriptOf(client, subagentId);
    const transcript = file && readEnd(file, SEARCHED_BYTES);
    for (const { id } of own) {
      const refusal = transcript && refusalIn(transcript, id);
      if (refusal) found.set(id, refusal);
    }
  }
  return found;
}

/** Anything beyond this is caught up with over the next checks. */
const MAX_BYTES_PER_CHECK = 1024 * 1024;

/**
 * A no with a reason in the terminal sends no event, and the client's status stays "waiting" while other dialogs are
 * open. The call's result in the transcript is the only sign. Returns a check to repeat, true once that is written.
 */
export function watchResult(client: Client, { id, subagentId }: SoughtCall): () => boolean {
  const transcript = transcriptOf(client, subagentId);
  if (transcript === undefined) return () => false;
  const mark = Buffer.from(`"tool_use_id":${JSON.stringify(id)}`);
  let position: number | undefined;
  const check = (): boolean => {
    let file: number | undefined;
    try {
      file = openSync(transcript, 'r');
      const { size } = fstatSync(file);
      position = Math.min(position ?? size, size);
      const added = Buffer.alloc(Math.min(size - position, MAX_BYTES_PER_CHECK));
      // The mark may lie across two reads.
      position += Math.max(0, readSync(file, added, { position }) - mark.length);
      return added.includes(mark);
    } catch {
      position = 0;
      return false;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  };
  check();
  return check;
}
