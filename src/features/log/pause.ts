import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import type { NewNotice } from '../../core/notice-types';
import { postNotice } from '../../core/notices';
import { localized } from '../../lib/text/localized';
import { logSection } from './settings';

/** Once a day for each fault: in the Inbox, and in the terminal for when the app is closed. */
export function reportPause({ at, reply }: Delivery, engine: Engine): void {
  const { problems } = engine.store.config.inspect(logSection);
  const body = problems.map(({ en }) => en).join('\n');
  const notice: NewNotice = {
    key: `log paused ${new Date(at).toDateString()} ${body}`,
    kind: 'problem',
    title: localized('The log is paused until config.json is mended', '日志已暂停，修复 config.json 后恢复'),
    body,
    link: { view: 'log' },
  };
  postNotice(engine, notice, () => reply.notes.push(`Hooktray's log is paused until config.json is mended. ${body}`));
}
