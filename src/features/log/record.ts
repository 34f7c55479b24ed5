import type { Delivery } from '../../core/delivery';
import type { Database } from '../../store/database';
import type { NewEntry } from './entries';
import { addEntry, CERTAINTY, findEntry, replaceCommand, settleEntry } from './entries';
import type { MaskedCall } from './masked-call';
import { maskedNote } from './masked-call';

export type CallDelivery = Delivery<'call-start' | 'request' | 'call-end'>;

/** Notes the Inbox lines that quote the call. A call that has the column set was stopped or asked about. */
function linkNotices(db: Database, id: number, keys: string[]): void {
  db.run(
    `UPDATE log_entries SET notice_keys = (
       SELECT json_group_array(value) FROM (SELECT value FROM json_each(notice_keys) UNION SELECT value FROM json_each(?)))
     WHERE id = ?`,
    JSON.stringify(keys),
    id,
  );
}

function recordVerdict(db: Database, id: number, delivery: CallDelivery): void {
  const {
    reply: { stop },
    stopReasons,
    liftedByPause,
    noticeKeys,
  } = delivery;
  const reasons = stop ? stopReasons : liftedByPause;
  if (!reasons) return;
  if (stop) linkNotices(db, id, noticeKeys);
  const masked = reasons.map(({ title, ruleId, matched }) => ({
    title: { en: maskedNote(title.en), zh: maskedNote(title.zh) },
    ruleId,
    matched: matched && maskedNote(matched),
  }));
  db.run(
    'UPDATE log_entries SET verdict = ?, cautions = ? WHERE id = ?',
    stop?.decision ?? 'paused',
    JSON.stringify(masked),
    id,
  );
  if (stop?.decision === 'deny') settleEntry(db, id, { outcome: 'denied', certainty: CERTAINTY.inferred });
}

function recordAnswer(
  db: Database,
  id: number,
  { reply: { answer }, answeredBy = 'terminal', noticeKeys }: CallDelivery,
): void {
  linkNotices(db, id, noticeKeys);
  db.run(
    'UPDATE log_entries SET answered_by = ?, answer = ? WHERE id = ? AND answer IS NULL',
    answeredBy,
    answer?.type ?? null,
    id,
  );
  if (answer?.type !== 'deny') return;
  settleEntry(db, id, { outcome: 'denied', certainty: CERTAINTY.inferred, output: maskedNote(answer.reason ?? '') });
}

/** A request names no call. Where the engine did not see it start, it is taken for the latest open entry like it. */
function requestedEntry(db: Database, { sessionId, agentId, tool, command }: NewEntry): number | undefined {
  return db.get<{ id: number }>(
    `SELECT id FROM log_entries INDEXED BY log_outcome
     WHERE outcome <> 'succeeded' AND outcome = 'running' AND session_id = ? AND agent_id IS ? AND tool = ?
     ORDER BY command = ? DESC, id DESC LIMIT 1`,
    sessionId,
    agentId ?? null,
    tool,
    command,
  )?.id;
}

/** Any event of a call may be the first to arrive, and each adds only what it alone knows. Call it in a transaction. */
export function recordCall(db: Database, delivery: CallDelivery, { result, ...texts }: MaskedCall): void {
  const { kind, call, at, sessionId, subagent, promptId, permissionMode, cwd, project } = delivery;
  const entry: NewEntry = {
    ...texts,
    at,
    cwd,
    sessionId,
    promptId,
    permissionMode,
    tool: call.name,
    project: project.root,
    useId: call.id ?? delivery.id,
    agentId: subagent?.id,
    agentType: subagent?.type,
  };
  if (kind === 'request' && call.id === undefined) {
    const id = requestedEntry(db, entry);
    if (id !== undefined) recordAnswer(db, id, delivery);
    return;
  }
  const known = findEntry(db, sessionId, entry.useId);
  const id = known?.id ?? addEntry(db, { ...entry, at: at - (result?.durationMs ?? 0) });
  if (result) {
    // A person or another hook may have changed the command. This is the one that ran.
    if (known && known.command !== entry.command) replaceCommand(db, id, entry.command);
    settleEntry(db, id, result);
  } else if (kind === 'request') {
    recordAnswer(db, id, delivery);
  } else {
    // Later events have the folder that the command left the shell in.
    if (known) db.run('UPDATE log_entries SET cwd = ? WHERE id = ?', cwd, id);
    recordVerdict(db, id, delivery);
  }
}
