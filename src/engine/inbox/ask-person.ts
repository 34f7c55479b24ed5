import { randomUUID } from 'node:crypto';
import { isHeadless } from '../../claude/environment';
import type { ToolCall } from '../../claude/payload';
import { readSuggestions } from '../../claude/permission';
import { markRead } from '../../features/inbox/history';
import { alertsSection } from '../../features/inbox/preferences';
import { readContent } from '../../features/inbox/requests/content';
import type { Delivery } from '../delivery';
import { type Engine, perEngine } from '../engine';
import { type Occasion, raiseAlert } from './alerts';
import { isSameCall, isSameConversation, OpenCalls } from './open-calls';
import { isReachable, isWatching } from './person';
import { type Ask, requestDesk } from './request-desk';

const openCalls = perEngine(() => new OpenCalls());

/** Alerts, and holds the hook for an answer from the popup, unless nobody would see it or the terminal is in front. */
export async function askPerson(delivery: Delivery, tool: ToolCall, occasion: Occasion, engine: Engine): Promise<void> {
  const { payload, env, project, cwd, at } = delivery;
  const desk = requestDesk(engine);
  const headless = isHeadless(env);
  const call = openCalls(engine).claim(delivery);
  tool.useId = call?.delivery.tool?.useId;
  const ask: Ask = { delivery, occasion, call };
  desk.open(ask);

  const { popups, handBackSeconds } = engine.store.config.read(alertsSection);
  if (isReachable(engine, occasion.sessionId)) {
    const [shown, isSeen] = await Promise.all([readContent(tool), !headless && isWatching(engine, occasion.sessionId)]);
    if (!desk.isOpen(ask)) return;
    if (isSeen) return markRead(engine.store.db, occasion.id);
    // Only the interactive main conversation is known to show its own dialog while the hook waits.
    const terminalTakesOver = env.CLAUDE_CODE_ENTRYPOINT === 'cli' && !payload.agent_id;
    const answered =
      popups &&
      desk.hold(ask, {
        ...shown,
        ...{ id: randomUUID(), at, cwd, sessionId: occasion.sessionId, project: project.root, tool: tool.name },
        agentType: payload.agent_id ? (payload.agent_type ?? payload.agent_id) : undefined,
        suggestions: readSuggestions(payload.permission_suggestions),
        cautions: call?.delivery.cautions ?? [],
        backedUp: call?.delivery.backedUp,
        handBackAt: terminalTakesOver ? null : Date.now() + handBackSeconds * 1000,
        isHeadless: headless,
      });
    // After the popup's push, so that the notification's work does not delay it.
    setImmediate(() => desk.isOpen(ask) && raiseAlert(engine, occasion));
    await answered;
  }
  if (headless) desk.close(ask);
}

/** Follows the other events, to match requests to their calls and to end those that the client has moved past. */
export function followCalls(delivery: Delivery, engine: Engine): void {
  const calls = openCalls(engine);
  const desk = requestDesk(engine);
  const endWhere = (isOver: (other: Delivery) => boolean): void => {
    calls.forget(isOver);
    desk.closeWhere((ask) => isOver(ask.delivery));
  };
  switch (delivery.event) {
    case 'PreToolUse':
      if (delivery.reply.stop?.decision !== 'deny') calls.add(delivery);
      break;
    case 'PostToolUse':
    case 'PostToolUseFailure':
    case 'PermissionDenied': {
      const ended = calls.end(delivery);
      desk.closeWhere((ask) => (ask.call ? ask.call === ended : !ended && isSameCall(ask.delivery, delivery)));
      break;
    }
    case 'Stop':
    case 'StopFailure':
    case 'SubagentStop':
    case 'Interrupt':
      endWhere((other) => isSameConversation(other, delivery));
      break;
    case 'SessionEnd':
      endWhere((other) => other.payload.session_id === delivery.payload.session_id);
  }
}
