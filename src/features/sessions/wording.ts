import { type Localized, localized } from '../../lib/text/localized';
import type { Session, SessionStatus } from './types';

export const STATUS_WORDS = localized<Record<SessionStatus, string>>(
  { ready: 'Ready', working: 'Working', waiting: 'Waiting', done: 'Done', failed: 'Failed' },
  { ready: '就绪', working: '工作中', waiting: '等待中', done: '已完成', failed: '失败' },
);

export const CUT_OFF = localized('Its process ended in the middle of a turn.', '它的进程在任务中途退出了。');

export function cutOffMessage({ resumeCommand }: Session): Localized {
  if (resumeCommand === null) return CUT_OFF;
  return { en: `${CUT_OFF.en} To resume it: ${resumeCommand}`, zh: `${CUT_OFF.zh}恢复它：${resumeCommand}` };
}
