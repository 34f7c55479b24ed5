import type { ConnectedEvent, ToolCall } from '../../agents/claude/payload';
import { stopCall } from '../../agents/claude/reply';
import { backgroundTaskOf } from '../../agents/claude/tools';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { type Language, localized } from '../../lib/text/localized';
import type { Gap } from './capture/targets';
import { backups } from './client';
import { describeCall, isSwitchedOn, notePrompt, reachOf, referenceOf } from './describe-call';
import { hasVault } from './store/vault-file';

type Handler = (delivery: Delivery, engine: Engine) => Promise<void>;

const MAX_GAPS_SHOWN = 3;

const report = async (engine: Engine, where: string, error: unknown): Promise<void> =>
  (await import('../../core/faults')).reportFault(engine, where, error);

function askAbout(gaps: Gap[], { reply, stopReasons, project }: Delivery): void {
  const shown = gaps.slice(0, MAX_GAPS_SHOWN);
  const list = (language: Language): string =>
    shown.map(({ path, reason }) => `${path} (${reason[language]})`).join(', ') +
    (gaps.length > shown.length ? ', …' : '');
  const title = localized(`Hooktray cannot back up ${list('en')}.`, `Hooktray 无法备份 ${list('zh')}。`);
  stopCall(reply, 'ask', title.en);
  const link = { view: 'backups', params: { tab: 'storage', project: project.root } } as const;
  stopReasons.push({ source: 'backups', title, matched: shown[0]?.path, link });
}

const beforeCall: Handler = async (delivery, engine) => {
  const call =
    delivery.reply.stop?.decision !== 'deny' && (await describeCall(delivery, delivery.tool as ToolCall, engine));
  if (!call) return;
  delivery.backedUp = 'none';
  if (!isSwitchedOn(engine)) return;
  const { backedUp, gaps } = await backups(engine, 'begin', call);
  delivery.backedUp = backedUp;
  if (gaps.length > 0) askAbout(gaps, delivery);
};

/** An allow is passed on only once what is on disk now is saved. Otherwise the terminal's own dialog stays. */
const afterAnswer: Handler = async (delivery, engine) => {
  const { reply, tool } = delivery;
  const { decision } = reply;
  if (!decision || !tool || !isSwitchedOn(engine)) return;
  if (decision.behavior === 'deny') return afterCall(delivery, engine);
  reply.decision = undefined;
  const call = await describeCall(delivery, { ...tool, input: decision.updatedInput ?? tool.input }, engine);
  // An app that started after the call did has not seen its id.
  const useId = call && (tool.useId ?? (await backups(engine, 'ask', referenceOf(delivery))));
  if (call && useId) await backups(engine, 'begin', { ...call, useId });
  reply.decision = decision;
};

const afterCall: Handler = async (delivery, engine) => {
  const { event, payload, tool, cwd } = delivery;
  if (!hasVault(engine.store.locations.data) || !(await reachOf(tool as ToolCall, cwd, engine))) return;
  // A run-once engine sees the event only after Node has started.
  const at = engine.isLive ? delivery.at : Math.max(performance.timeOrigin, delivery.at - 1000);
  const hasRun = event === 'PostToolUse' || event === 'PostToolUseFailure';
  const ending = hasRun
    ? ({ how: 'ran', at, durationMs: payload.duration_ms } as const)
    : ({ how: 'never-ran' } as const);
  await backups(engine, 'end', referenceOf(delivery), ending, backgroundTaskOf(payload));
  engine.changed('backups');
};

const afterTurn: Handler = async (delivery, engine) => {
  const { event, payload } = delivery;
  if (event === 'SessionEnd') notePrompt(delivery, engine);
  const { session_id: sessionId, agent_id: agentId = '', background_tasks: tasks } = payload;
  if (!hasVault(engine.store.locations.data) || (event === 'SubagentStop' && agentId === '')) return;
  await backups(engine, 'endTurn', {
    sessionId,
    agentId: event === 'SessionEnd' ? undefined : agentId,
    cause: event !== 'Interrupt' ? 'stop' : payload.reason === 'permission_denied' ? 'denial' : 'interrupt',
    runningTasks: event === 'Stop' && tasks ? JSON.stringify(tasks) : undefined,
  });
  engine.changed('backups');
  if (event === 'Stop') await (await import('./upkeep')).cleanIfDue(engine);
  if (event === 'SessionEnd') (await import('./restored-files')).takeRestoredNote(engine, sessionId);
};

/** Does not wait. A command that comes before the snapshot is complete waits for it, or takes its own. */
const prepare: Handler = async ({ event, project }, engine) => {
  if (!isSwitchedOn(engine)) return;
  const isNewSession = event === 'SessionStart';
  if (engine.isLive)
    backups(engine, 'prepare', project.root, isNewSession).catch((error) => report(engine, 'backups snapshot', error));
  else if (isNewSession) await (await import('./upkeep')).startTask(engine, 'snapshot', project.root);
};

const atPrompt: Handler = async (delivery, engine) => {
  notePrompt(delivery, engine);
  const note = (await import('./restored-files')).takeRestoredNote(engine, delivery.payload.session_id);
  if (note) delivery.reply.context.push(note);
  await prepare(delivery, engine);
};

const HANDLERS: Partial<Record<ConnectedEvent, Handler>> = {
  SessionStart: prepare,
  UserPromptSubmit: atPrompt,
  PreToolUse: beforeCall,
  PermissionRequest: afterAnswer,
  PermissionDenied: afterCall,
  PostToolUse: afterCall,
  PostToolUseFailure: afterCall,
};

export const handle: Handler = (delivery, engine) => (HANDLERS[delivery.event] ?? afterTurn)(delivery, engine);

async function offerRecovery(engine: Engine): Promise<void> {
  const { postNotice } = await import('../../core/notices');
  for (const { callId, project } of await backups(engine, 'interrupted')) {
    postNotice(engine, {
      key: `restore:${callId}`,
      kind: 'problem',
      title: localized('A restore was cut short. Finish it or roll it back.', '一次恢复被中断。请完成或回滚它。'),
      project,
      link: { view: 'backups' },
    });
  }
  await (await import('./upkeep')).cleanIfDue(engine);
}

export function start(engine: Engine): void {
  if (hasVault(engine.store.locations.data))
    offerRecovery(engine).catch((error) => report(engine, 'starting backups', error));
}
