import { useEffect, useRef, useState } from 'react';
import type { ActivityBar, LogFilter } from '../../src/features/log/types';
import { call, onPush } from '../bridge/call';

/** Counting reads every match, so a live chart rests this many times as long as its last count took. */
const REST_FACTOR = 10;

/** One count is under way at most, so that typing leaves no queue of outdated ones. */
export function useActivity(filter: LogFilter): ActivityBar[] | undefined {
  const key = JSON.stringify(filter);
  const [bars, setBars] = useState<ActivityBar[]>();
  const turn = useRef(Promise.resolve());
  useEffect(() => {
    let [isCurrent, isWaiting, restUntil] = [true, false, 0];
    const count = async (): Promise<void> => {
      isWaiting = false;
      if (!isCurrent) return;
      const started = Date.now();
      // The list shows the error, which is the same for both.
      const counted = await call('log.activity', { filter: JSON.parse(key) }).catch(() => undefined);
      restUntil = Date.now() + REST_FACTOR * (Date.now() - started);
      if (isCurrent) setBars(counted);
    };
    const request = (): void => {
      if (isWaiting) return;
      isWaiting = true;
      setTimeout(
        () => {
          turn.current = turn.current.then(count);
        },
        Math.max(0, restUntil - Date.now()),
      );
    };
    request();
    const unsubscribe = onPush((push) => push.type === 'changed' && push.topic === 'log' && request());
    return () => {
      isCurrent = false;
      unsubscribe();
    };
  }, [key]);
  return bars;
}
