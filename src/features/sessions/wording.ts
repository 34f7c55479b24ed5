import { localized } from '../../lib/text/localized';
import type { SessionStatus } from './types';

export const STATUS_WORDS = localized<Record<SessionStatus, string>>(
  { ready: 'Ready', working: 'Working', waiting: 'Waiting', done: 'Done', failed: 'Failed' },
  { ready: '就绪', working: '工作中', waiting: '等待中', done: '已完成', failed: '失败' },
);
