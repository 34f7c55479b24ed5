import type { AlertKind } from '../../core/notice-types';
import { formatDuration } from '../../lib/text/duration';
import { type Localized, localized } from '../../lib/text/localized';

/** `{session}`, `{project}` and `{duration}` are filled in. Of what Claude wrote, only a session's title is ever spoken. */
export const DEFAULT_PHRASES = localized<Record<AlertKind, string>>(
  {
    permission: '{session} needs your permission',
    question: '{session} has a question for you',
    finished: '{session} has finished',
    failed: '{session} stopped with an error',
    idle: '{session} is waiting for you',
  },
  {
    permission: '{session} 需要你的许可',
    question: '{session} 有问题要问你',
    finished: '{session} 已完成',
    failed: '{session} 因错误而停止',
    idle: '{session} 正在等你',
  },
);

export function alertTitle(kind: AlertKind, session: string, durationMs?: number): Localized {
  const [en, zh] = [DEFAULT_PHRASES.en[kind], DEFAULT_PHRASES.zh[kind]].map((phrase) =>
    phrase.replace('{session}', () => session),
  ) as [string, string];
  if (durationMs === undefined) return { en, zh };
  return {
    en: `${en} after ${formatDuration(durationMs, 'en')}`,
    zh: `${zh}，用时 ${formatDuration(durationMs, 'zh')}`,
  };
}

export const QUIET_WORDS = localized(
  {
    quiet: 'Do Not Disturb',
    quietUntil: (time: string) => `Do Not Disturb until ${time}`,
    quietFor: { 30: 'For 30 minutes', 60: 'For 1 hour', 240: 'For 4 hours' },
    quietForever: 'Until I switch it off',
    quietOff: 'Switch off',
    quietHours: 'Quiet hours…',
    mute: 'Mute speech and sounds',
  },
  {
    quiet: '勿扰模式',
    quietUntil: (time) => `勿扰至 ${time}`,
    quietFor: { 30: '30 分钟', 60: '1 小时', 240: '4 小时' },
    quietForever: '直到我关闭',
    quietOff: '关闭',
    quietHours: '免打扰时段…',
    mute: '静音语音和提示音',
  },
);
