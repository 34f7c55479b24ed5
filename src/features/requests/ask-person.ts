import { randomUUID } from 'node:crypto';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { markRead } from '../../core/notice-history';
import { isSameCall } from '../../core/open-calls';
import type { StopReason } from '../../core/reply';
import { textOf } from '../../lib/text/problem';
import { isReachable, isWatching } from '../alerts';
import { alertsSection } from '../alerts/settings';
import { stopReasonsOf, verdictOnEvent } from '../guard';
import { readContent } from './content';
import type { Ask } from './request-desk';
import { requestDesk } from './request-desk';

/** The notification and the sound use the same processes as the popup, and would hold up its first picture. */
const POPUP_HEAD_START_MS = 80;

/** The guard is asked again about a call that this engine did not see, such as one from just before it started. */
async function stopReasonsFor(request: Delivery<'request'>, engine: Engine): Promise<StopReason[]> {
  const start = request.openCall?.start;
  if (start && (start.stopReasons.length > 0 || isSameCall(start, request))) return start.stopReasons;
  return verdictOnEvent(request, engine).then(stopReasonsOf, (error: unknown) => [
    { source: 'guard', title: textOf(error) },
  ]);
}

async function show(ask: Ask, engine: Engine): Promise<void> {
  const { delivery } = ask;
  const { sessionId, subagent, call, client, suggestions, project, cwd, at } = delivery;
  const desk = requestDesk(engine);
  const { popups, handBackSeconds } = engine.store.config.read(alertsSection);
  const [content, stopReasons, isSeen] = await Promise.all([
    readContent(call),
    stopReasonsFor(delivery, engine),
    !client.isHeadless && isWatching(engine, sessionId),
  ]);
  if (!desk.isOpen(ask)) return;
  if (isSeen) return engine.writes.add(() => ask.alert && markRead(engine.store.db, ask.alert.id));
  const answered =
    popups &&
    desk.hold(ask, {
      id: randomUUID(),
      at,
      cwd,
      sessionId,
      project: project.root,
      tool: call.name,
      content,
      otherArguments: content.type === 'arguments' ? call.input : call.otherArguments,
      agentType: subagent && (subagent.type ?? subagent.id),
      suggestions,
      stopReasons,
      backedUp: delivery.openCall?.start.backedUp,
      handBackAt: delivery.showsOwnDialog ? null : Date.now() + handBackSeconds * 1000,
      isHeadless: client.isHeadless,
    });
  setTimeout(() => desk.alert(ask), POPUP_HEAD_START_MS);
  await answered;
}

/** Alerts, and holds the hook for an answer from the popup, unless nobody would see it or the terminal is in front. */
export async function askPerson(delivery: Delivery<'request'>, engine: Engine): Promise<void> {
  const desk = requestDesk(engine);
  const ask = desk.open(delivery);
  if (isReachable(engine, delivery.sessionId)) await show(ask, engine);
  if (delivery.client.isHeadless) desk.close(ask);
}
