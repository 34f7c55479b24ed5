import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { reportFault } from '../../core/faults';
import type { NewNotice } from '../../core/notice-types';
import { postNotice } from '../../core/notices';
import { type Localized, localized } from '../../lib/text/localized';
import { recordHits } from './hits';
import type { Verdict } from './types';

/** The verdict stands even when it cannot be written down. */
function recording(engine: Engine, write: () => void): void {
  try {
    engine.writes.add(write);
  } catch (error) {
    reportFault(engine, 'recording a guard verdict', error);
  }
}

export function recordVerdict(delivery: Delivery<'call-start'>, engine: Engine, verdict: Verdict): void {
  const { decision, findings } = verdict;
  const identity = { callText: verdict.call?.text ?? null, fingerprint: verdict.call?.fingerprint ?? null };
  const { id, at, project, sessionId, call, client } = delivery;
  const place = { at, project: project.root, repository: project.repository, sessionId };
  const [first] = findings;
  recording(engine, () => {
    recordHits(
      engine.store.db,
      id,
      findings.map((finding) => ({
        ...finding,
        ...place,
        ...identity,
        path: finding.path ?? null,
        call: call.id ?? id,
      })),
    );
    engine.changed('guard');
    // An ask reaches the Inbox as the permission request that follows it. Under -p none follows: the call is refused.
    if (!first || (decision === 'ask' && !client.isHeadless)) return;
    delivery.noticeKeys.push(`guard ${id}`);
    postNotice(engine, {
      key: `guard ${id}`,
      kind: 'blocked',
      title: localized(`Stopped: ${first.title.en}`, `已拦截：${first.title.zh}`),
      body: first.matched,
      project: project.root,
      sessionId,
      link: delivery.stopReasons[0]?.link,
    });
  });
}

/** Once a day for each kind of damage: in the Inbox, and in the terminal for when the app is closed. */
export function reportDamagedRules(delivery: Delivery, engine: Engine, problems: readonly Localized[]): void {
  const body = problems.map(({ en }) => en).join('\n');
  const note = `Hooktray's guard is using its defaults in place of damaged settings. ${body}`;
  const notice: NewNotice = {
    key: `guard damaged ${new Date(delivery.at).toDateString()} ${body}`,
    kind: 'problem',
    title: localized("The guard's settings are damaged", '防护设置已损坏'),
    body,
    link: { view: 'guard' },
  };
  try {
    postNotice(engine, notice, () => delivery.reply.notes.push(note));
  } catch {
    // With no Inbox to remember that it was said, it is said each time.
    delivery.reply.notes.push(note);
  }
}
