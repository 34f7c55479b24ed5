import type { Payload, ToolCall } from '../../agents/claude/payload';
import type { Reply } from '../../agents/claude/reply';
import { commandOf, editedPath } from '../../agents/claude/tools';
import { truncate } from '../../lib/text/excerpt';
import { stringAt } from '../../lib/text/json-value';
import { maskedStart, maskJson, maskVendorTokens } from '../../lib/text/secrets';
import type { Database } from '../../store/database';
import type { Project } from '../../store/project';
import {
  addEntry,
  CERTAINTY,
  findEntry,
  MAX_COMMAND_LENGTH,
  type NewEntry,
  replaceCommand,
  settleEntry,
} from './entries';
import { linkNotice } from './quotes';
import { reportedResult } from './results';
import type { LogEntry, LoggedStopReason, LogKind } from './types';

const MAX_MCP_INPUT_LENGTH = 4_000;
const MAX_NOTE_LENGTH = 1_000;

/** A tool event, with what the steps before the log concluded. */
export interface CallEvent {
  id: string;
  at: number;
  event: string;
  payload: Payload;
  cwd: string;
  project: Project;
  reply: Reply;
  stopReasons: LoggedStopReason[];
  answeredBy?: NonNullable<LogEntry['answeredBy']>;
}

export function kindOf(tool: ToolCall): LogKind | undefined {
  if (commandOf(tool) !== undefined) return 'shell';
  if (editedPath(tool) !== undefined) return 'edit';
  return tool.name.startsWith('mcp__') ? 'mcp' : undefined;
}

const note = (text: string): string => maskedStart(text, MAX_NOTE_LENGTH);

/** A large input is cut first, so that an upload costs little to mask. */
function mcpInput({ input }: ToolCall): string {
  let room = MAX_MCP_INPUT_LENGTH;
  const cut = (key: string, value: unknown): unknown => {
    if (room < 0) return undefined;
    const kept = typeof value === 'string' && value.length > room ? maskedStart(value, MAX_MCP_INPUT_LENGTH) : value;
    room -= 1 + (typeof kept === 'string' ? kept.length : 0) + (/^\d+$/.test(key) ? 0 : key.length);
    return Array.isArray(kept) ? kept.slice(0, MAX_MCP_INPUT_LENGTH) : kept;
  };
  return maskJson(JSON.parse(JSON.stringify(input, cut)));
}

const TEXT_OF: Record<LogKind, (tool: ToolCall) => string> = {
  shell: (tool) => maskedStart(commandOf(tool) ?? '', MAX_COMMAND_LENGTH),
  // The other rules leave a path alone, and an edit's hook has no time to make them.
  edit: (tool) => truncate(maskVendorTokens(editedPath(tool) ?? ''), MAX_COMMAND_LENGTH),
  mcp: (tool) => truncate(`${tool.name} ${mcpInput(tool)}`, MAX_MCP_INPUT_LENGTH),
};

function toEntry({ id, at, payload, cwd, project }: CallEvent, tool: ToolCall, kind: LogKind): NewEntry {
  const description = kind === 'shell' ? stringAt(tool.input, 'description') : undefined;
  const command = TEXT_OF[kind](tool);
  return {
    at,
    kind,
    command,
    cwd,
    tool: tool.name,
    project: project.root,
    description: description && note(description),
    sessionId: payload.session_id,
    useId: tool.useId ?? id,
    promptId: payload.prompt_id,
    agentId: payload.agent_id,
    agentType: payload.agent_type,
    permissionMode: payload.permission_mode,
  };
}

function recordVerdict(db: Database, id: number, call: CallEvent): void {
  const { stop } = call.reply;
  if (!stop) return;
  linkNotice(db, id, call.event, call.id);
  const masked = call.stopReasons.map(({ title, ruleId, matched }) => ({
    title: { en: note(title.en), zh: note(title.zh) },
    ruleId,
    matched: matched && note(matched),
  }));
  db.run('UPDATE log_entries SET verdict = ?, cautions = ? WHERE id = ?', stop.decision, JSON.stringify(masked), id);
  if (stop.decision === 'deny') settleEntry(db, id, { outcome: 'denied', certainty: CERTAINTY.inferred });
}

function recordAnswer(db: Database, id: number, call: CallEvent): void {
  const {
    reply: { decision },
    answeredBy = 'terminal',
  } = call;
  linkNotice(db, id, call.event, call.id);
  const answer = decision?.behavior === 'allow' && decision.updatedPermissions ? 'always' : decision?.behavior;
  db.run(
    'UPDATE log_entries SET answered_by = ?, answer = ? WHERE id = ? AND answer IS NULL',
    answeredBy,
    answer ?? null,
    id,
  );
  if (decision?.behavior !== 'deny') return;
  settleEntry(db, id, { outcome: 'denied', certainty: CERTAINTY.inferred, output: note(decision.message ?? '') });
}

/** A request names no call. It is about the latest open one like it, or else of its tool: a hook may have rewritten it. */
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

/** Any event of a call may be the first to arrive, and each adds only what it alone knows. */
export function recordCall(db: Database, call: CallEvent, tool: ToolCall, kind: LogKind): void {
  const { event, payload } = call;
  const entry = toEntry(call, tool, kind);
  const result = reportedResult(event, kind, payload, commandOf(tool) ?? tool.name);
  db.transaction(() => {
    if (event === 'PermissionRequest' && tool.useId === undefined) {
      const id = requestedEntry(db, entry);
      return id === undefined ? undefined : recordAnswer(db, id, call);
    }
    const known = findEntry(db, entry.sessionId, entry.useId);
    const id = known?.id ?? addEntry(db, { ...entry, at: entry.at - (result?.durationMs ?? 0) });
    if (result) {
      // A person or another hook may have changed the command. This is the one that ran.
      if (known && known.command !== entry.command) replaceCommand(db, id, entry.command);
      settleEntry(db, id, result);
    } else if (event === 'PermissionRequest') {
      recordAnswer(db, id, call);
    } else {
      // Later events have the folder that the command left the shell in.
      if (known) db.run('UPDATE log_entries SET cwd = ? WHERE id = ?', entry.cwd, id);
      recordVerdict(db, id, call);
    }
  });
}
