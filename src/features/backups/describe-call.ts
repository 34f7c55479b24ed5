import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { clientPid } from '../../agents/claude/environment';
import type { ToolCall } from '../../agents/claude/payload';
import { commandOf, editedPath } from '../../agents/claude/tools';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { withDrive } from '../../lib/shell/paths';
import { isWithin } from '../../lib/system/folders';
import { maskedStart, secretsIn } from '../../lib/text/secrets';
import { findProject } from '../../store/projects';
import { readState, writeState } from '../../store/state';
import type { CallReference, CallStart } from './capture/capture';
import type { Target } from './capture/targets';
import { backupsSection } from './settings';

const MAX_SUMMARY_LENGTH = 2000;

export const isSwitchedOn = (engine: Engine): boolean => engine.store.config.read(backupsSection).enabled;

export const referenceOf = ({ payload, tool }: Delivery): CallReference => ({
  sessionId: payload.session_id,
  agentId: payload.agent_id ?? '',
  useId: tool?.useId,
});

const promptKey = ({ payload }: Delivery): string => `backups.prompt.${payload.session_id}`;

/** A client that gives prompts no id has the prompt's own delivery stand for it, until the session ends. */
export function notePrompt(delivery: Delivery, { store }: Engine): void {
  if (delivery.payload.prompt_id !== undefined) return;
  writeState(store.db, promptKey(delivery), delivery.event === 'UserPromptSubmit' ? delivery.id : undefined);
}

export const promptIdOf = (delivery: Delivery, { store }: Engine): string =>
  delivery.payload.prompt_id ?? readState<string>(store.db, promptKey(delivery)) ?? '';

type Reach = Pick<CallStart, 'kind' | 'targets' | 'isKnown' | 'detaches'>;

/** What a call says it will change. Undefined for a command that is known to change nothing. */
export async function reachOf(tool: ToolCall, cwd: string, engine: Engine): Promise<Reach | undefined> {
  const [edited, command] = [editedPath(tool), commandOf(tool)];
  if (edited !== undefined) {
    // On Windows, /c/x may be meant as Git Bash reads it.
    const readings = new Set([edited, process.platform === 'win32' ? withDrive(edited) : edited]);
    return { kind: 'edit', targets: [...readings].map((path) => ({ path: resolve(cwd, path) })) };
  }
  if (command === undefined) return { kind: 'mcp', targets: [] };
  const { effectsOf } = await import('../../core/commands');
  const dialect = tool.name === 'PowerShell' ? 'powershell' : 'bash';
  const effects = await effectsOf(engine, command, { cwd, home: engine.store.locations.home, dialect });
  if (effects.readOnly) return undefined;
  const targets = (await import('./command-targets')).targetsOf(effects, cwd, dialect === 'bash');
  return {
    kind: 'command',
    targets,
    isKnown: effects.isComplete && !targets.some(({ isGuess }) => isGuess),
    detaches: effects.detaches,
  };
}

/** A session that has moved into another repository or worktree works on that one. */
function rootOf({ project, cwd }: Delivery, engine: Engine): string {
  if (isWithin(cwd, project.root)) return project.root;
  const { root } = findProject(cwd, engine.store.locations.home);
  return !isWithin(root, project.root) && existsSync(join(root, '.git')) ? root : project.root;
}

export function callOf(
  delivery: Delivery,
  engine: Engine,
  details: Reach & Pick<CallStart, 'useId' | 'tool' | 'summary'>,
): CallStart {
  return {
    ...referenceOf(delivery),
    ...details,
    promptId: promptIdOf(delivery, engine),
    root: rootOf(delivery, engine),
    pid: clientPid(delivery.env) ?? null,
  };
}

/** An open call's paths are stored, and an argument such as `user/password@host` only looks like one. */
function withoutSecrets(targets: Target[], command: string): Target[] {
  const secrets = targets.some(({ isGuess }) => isGuess) ? secretsIn(command) : [];
  return targets.filter(
    ({ path, isGuess }) => !isGuess || !secrets.some((secret) => path.includes(secret)) || existsSync(path),
  );
}

/** Undefined for a call that changes no file. */
export async function describeCall(delivery: Delivery, tool: ToolCall, engine: Engine): Promise<CallStart | undefined> {
  const reach = await reachOf(tool, delivery.cwd, engine);
  if (!reach) return undefined;
  const command = commandOf(tool) ?? '';
  return callOf(delivery, engine, {
    ...reach,
    targets: withoutSecrets(reach.targets, command),
    useId: tool.useId ?? delivery.id,
    tool: tool.name,
    summary: maskedStart(command, MAX_SUMMARY_LENGTH),
  });
}
