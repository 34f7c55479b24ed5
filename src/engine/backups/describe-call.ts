import { dirname, resolve } from 'node:path';
import type { ToolCall } from '../../claude/payload';
import { commandOf, editedPath } from '../../claude/tools';
import type { CallReference, CallStart } from '../../features/backups/capture/capture';
import type { Target } from '../../features/backups/capture/targets';
import { backupsSection } from '../../features/backups/settings';
import { truncate } from '../../text/excerpt';
import { maskSecrets } from '../../text/secrets';
import type { Delivery } from '../delivery';
import type { Engine } from '../engine';

const MAX_SUMMARY_LENGTH = 2000;

export const isSwitchedOn = (engine: Engine): boolean => engine.store.config.read(backupsSection).enabled;

export const referenceOf = ({ payload, tool }: Delivery): CallReference => ({
  sessionId: payload.session_id,
  agentId: payload.agent_id ?? '',
  useId: tool?.useId,
});

/** What a command names. Undefined if it is known to change nothing. */
export async function targetsOfCommand(tool: ToolCall, cwd: string, engine: Engine): Promise<Target[] | undefined> {
  const command = commandOf(tool);
  if (command === undefined) return [];
  const { commandEffects } = await import('../../shell/effects');
  const dialect = tool.name === 'PowerShell' ? 'powershell' : 'bash';
  const { readOnly, paths } = commandEffects(command, { cwd, home: engine.store.locations.home, dialect });
  if (readOnly) return undefined;
  const written = paths.filter(({ access }) => access !== 'read');
  // A copy's destination is given both as itself and with what lands in it. If it is a folder, the rest of it is safe.
  const destinations = new Set(written.map(({ path }) => dirname(path)));
  return written.map(({ path, isGlob, access, recursive }) => ({
    ...{ path, isGlob, isDelete: access === 'delete' },
    recursive: recursive && !destinations.has(path),
  }));
}

export function callOf(
  delivery: Delivery,
  details: Pick<CallStart, 'useId' | 'tool' | 'summary' | 'kind' | 'targets'>,
): CallStart {
  const { payload, project, env } = delivery;
  const pid = Number(env.CLAUDE_PID) > 0 ? Math.trunc(Number(env.CLAUDE_PID)) : null;
  return { ...referenceOf(delivery), ...details, promptId: payload.prompt_id ?? '', root: project.root, pid };
}

/** Undefined for a call that changes no file. */
export async function describeCall(delivery: Delivery, tool: ToolCall, engine: Engine): Promise<CallStart | undefined> {
  const [path, command] = [editedPath(tool), commandOf(tool)];
  const targets =
    path === undefined ? await targetsOfCommand(tool, delivery.cwd, engine) : [{ path: resolve(delivery.cwd, path) }];
  if (!targets) return undefined;
  const kind = path !== undefined ? 'edit' : command !== undefined ? 'command' : 'mcp';
  const summary = truncate(maskSecrets(command ?? ''), MAX_SUMMARY_LENGTH);
  return callOf(delivery, { useId: tool.useId ?? delivery.id, tool: tool.name, summary, kind, targets });
}
