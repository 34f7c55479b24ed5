import type { ReactNode } from 'react';
import { localized } from '../../src/lib/text/localized';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Callout } from '../components/status';
import { attempt } from '../components/toast';
import { LOCALES, useLanguage, useText } from '../shell/appearance';

/** Apart from the view's texts, so that the window's frame need not load those. */
const pauseText = localized(
  { pausedUntil: (time: string) => `The guard is paused until ${time}. Nothing is stopped.`, resume: 'Resume' },
  { pausedUntil: (time) => `防护已暂停至 ${time}，期间不会拦截任何调用。`, resume: '恢复' },
);

/** Shown above every view. */
export function PauseBanner(): ReactNode {
  const text = useText(pauseText);
  const language = useLanguage();
  const until = useQuery('guard.pauseState').data?.until;
  if (!until) return null;
  return (
    <Callout
      tone="warning"
      className="rounded-none! px-4!"
      actions={<Button onClick={() => attempt(call('guard.pause', { minutes: 0 }))}>{text.resume}</Button>}
    >
      {text.pausedUntil(new Date(until).toLocaleTimeString(LOCALES[language], { timeStyle: 'short' }))}
    </Callout>
  );
}
