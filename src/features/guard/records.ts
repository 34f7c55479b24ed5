import { isHeadless } from '../../agents/claude/environment';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { reportFault } from '../../core/faults';
import { postNotice } from '../../core/notices';
import { type Localized, localized } from '../../lib/text/localized';
import { recordHits } from './hits';
import type { Verdict } from './types';

/** The verdict stands even when it cannot be written down. */
function recording(engine: Engine, write: () => void): void {
  try {
    write();
  } catch (error) {
    reportFault(engine, 'recording a guard verdict', error);
  }
}

export function recordVerdict(delivery: Delivery, engine: Engine, { decision, findings }: Verdict): void {
  const { id, at, project, payload, tool } = delivery;
  const place = { at, project: project.root, repository: project.repository, sessionId: payload.session_id };
  const [first] = findings;
  recording(engine, () => {
    recordHits(
      engine.store.db,
      id,
      findings.map((finding) => ({ ...finding, ...place, path: finding.path ?? null, call: tool?.useId ?? id })),
    );
    engine.changed('guard');
    // An ask reaches the Inbox as the permission request that follows it. Under -p none follows: the call is refused.
    if (!first || (decision === 'ask' && !isHeadless(delivery.env))) return;
    postNotice(engine, {
      key: `guard ${id}`,
      kind: 'blocked',
      title: localized(`Stopped: ${first.title.en}`, `已拦截：${first.title.zh}`),
      body: first.matched,
      project: project.root,
      sessionId: payload.session_id,
      link: delivery.stopReasons[0]?.link,
    });
  });
}

/** Once a day for each kind of damage: in the Inbox, and in the terminal for when the app is closed. */
export function reportDamagedRules(delivery: Delivery, engine: Engine, problems: readonly Localized[]): void {
  const body = problems.map(({ en }) => en).join('\n');
  let isNews = true;
  recording(engine, () => {
    const posted = postNotice(engine, {
      key: `guard damaged ${new Date(delivery.at).toDateString()} ${body}`,
      kind: 'problem',
      title: localized("The guard's settings are damaged", '防护设置已损坏'),
      body,
      link: { view: 'guard' },
    });
    isNews = posted !== null;
  });
  if (isNews) delivery.reply.notes.push(`Hooktray's guard is using its defaults in place of damaged settings. ${body}`);
}
