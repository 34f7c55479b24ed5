import { type ReactNode, useEffect, useState } from 'react';
import { call, onPush } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { ErrorBoundary } from '../shell/error-boundary';
import { keepDraftsOf } from './drafts';
import { RequestCard } from './request-card';

/** The oldest waiting request, or the one the person turned to. Nothing while none waits. */
export function RequestQueue(): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const { data, error } = useQuery('requests.queue', { chosen });
  useEffect(() => onPush((push) => push.type === 'turn-to-request' && setChosen(push.id)), []);
  useEffect(() => data && keepDraftsOf(data.ids), [data]);
  if (error || !data?.shown) return null;
  const { ids, shown, session } = data;
  const index = ids.indexOf(shown.id);
  const turn = (step: number): void => setChosen(ids.at((index + step) % ids.length));
  return (
    <ErrorBoundary
      key={shown.id}
      onError={() => call('requests.answer', { id: shown.id, answer: { type: 'terminal' } })}
    >
      <RequestCard request={shown} session={session} pager={{ index, count: ids.length, turn }} />
    </ErrorBoundary>
  );
}
