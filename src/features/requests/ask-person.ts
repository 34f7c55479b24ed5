import { randomUUID } from 'node:crypto';
import { isHeadless } from '../../agents/claude/environment';
import type { ToolCall } from '../../agents/claude/payload';
import { readSuggestions } from '../../agents/claude/permission';
import { resultWatch } from '../../agents/claude/result-watch';
import type { Delivery } from '../../core/delivery';
import { type Engine, perEngine } from '../../core/engine';
import { markRead } from '../../core/notice-history';
import { isSameCall, isSameConversation, OpenCalls } from '../../core/open-calls';
import { clientOf, isOvertaken, noteTurn } from '../../core/turns';
import { textOf } from '../../lib/text/problem';
import { type RecordedAlert, raiseAlert } from '../alerts/alerts';
import { isReachable, isWatching } from '../alerts/person';
import { alertsSection } from '../alerts/settings';
import type { StopReason } from '../alerts/types';
import { callContextOf, stopReasonsOf, verdictOn } from '../guard/verdicts';
import { readContent } from './content';
import { type Ask, requestDesk } from './request-desk';

/** The notification and the sound use the same processes as the popup, and would hold up its first picture. */
const POPUP_HEAD_START_MS = 80;

const openCalls = perEngine(() => new OpenCalls());

/** The guard is asked again about a call that this engine did not see, such as one from just before it started. */
async function stopReasonsFor({ call, delivery }: Ask, tool: ToolCall, engine: Engine): Promise<StopReason[]> {
  if (call && (call.delivery.stopReasons.length > 0 || isSameCall(call.delivery, delivery)))
    return call.delivery.stopReasons;
  const context = callContextOf(engine, delivery.project, delivery.cwd, delivery.env);
  return verdictOn(engine, tool, context).then(stopReasonsOf, (error: unknown) => [
    { source: 'guard', title: textOf(error) },
  ]);
}

/** Alerts, and holds the hook for an answer from the popup, unless nobody would see it or the terminal is in front. */
export async function askPerson(
  delivery: Delivery,
  tool: ToolCall,
  recorded: RecordedAlert,
  engine: Engine,
): Promise<void> {
  const { payload, env, project, cwd, at } = delivery;
  const desk = requestDesk(engine);
  const headless = isHeadless(env);
  noteTurn(delivery, engine);
  const call = openCalls(engine).claim(delivery);
  tool.useId = call?.delivery.tool?.useId;
  const ask: Ask = { delivery, recorded, call };
  if (call && tool.useId && payload.transcript_path && !payload.agent_id) {
    const isWritten = resultWatch(payload.transcript_path, tool.useId);
    ask.hasResult = () => openCalls(engine).isOnlyMatch(call, delivery) && isWritten();
  }
  desk.open(ask);

  const { popups, handBackSeconds } = engine.store.config.read(alertsSection);
  if (isReachable(engine, recorded.sessionId)) {
    const [shown, stopReasons, isSeen] = await Promise.all([
      readContent(tool),
      stopReasonsFor(ask, tool, engine),
      !headless && isWatching(engine, recorded.sessionId),
    ]);
    if (!desk.isOpen(ask)) return;
    if (isSeen) return markRead(engine.store.db, recorded.id);
    // Only the interactive main conversation is known to show its own dialog while the hook waits.
    const terminalTakesOver = env.CLAUDE_CODE_ENTRYPOINT === 'cli' && !payload.agent_id;
    const answered =
      popups &&
      desk.hold(ask, {
        ...shown,
        id: randomUUID(),
        at,
        cwd,
        sessionId: recorded.sessionId,
        project: project.root,
        tool: tool.name,
        agentType: payload.agent_id ? (payload.agent_type ?? payload.agent_id) : undefined,
        suggestions: readSuggestions(payload.permission_suggestions),
        stopReasons,
        backedUp: call?.delivery.backedUp,
        handBackAt: terminalTakesOver ? null : Date.now() + handBackSeconds * 1000,
        isHeadless: headless,
      });
    setTimeout(() => desk.isOpen(ask) && raiseAlert(engine, recorded), POPUP_HEAD_START_MS);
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
    case 'UserPromptSubmit':
      noteTurn(delivery, engine);
      break;
    case 'PreToolUse':
      noteTurn(delivery, engine);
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
    case 'Interrupt': {
      const isLate = isOvertaken(delivery, engine);
      const isOwnTurn = (other: Delivery): boolean => !isLate || other.payload.prompt_id === delivery.payload.prompt_id;
      endWhere((other) => isSameConversation(other, delivery) && isOwnTurn(other));
      break;
    }
    case 'SessionEnd':
      endWhere((other) => clientOf(other) === clientOf(delivery));
  }
}
