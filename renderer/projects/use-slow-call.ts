import { useEffect, useState } from 'react';
import type { Arguments, CallName, Input, Output } from '../../src/core/api/contract';
import { textOf } from '../../src/lib/text/problem';
import { call } from '../bridge/call';
import type { Query } from '../bridge/use-query';

/**
 * For a call that reads a whole project or runs its programs. `useQuery` would repeat it after every formatted file;
 * this asks again only when the input or `version` changes.
 */
export function useSlowCall<Name extends CallName>(
  name: Name,
  input: Input<Name>,
  version: unknown,
): Query<Output<Name>> {
  const key = JSON.stringify([input, version]);
  const [answer, setAnswer] = useState<Partial<Query<Output<Name>>> & { key?: string }>({});
  useEffect(() => {
    let isCurrent = true;
    call(name, ...(JSON.parse(key).slice(0, 1) as Arguments<Name>)).then(
      (data) => isCurrent && setAnswer({ key, data }),
      (error) => isCurrent && setAnswer({ key, error: textOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [name, key]);
  return { data: answer.data, error: answer.error, isLoading: answer.key !== key };
}
