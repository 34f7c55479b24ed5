import { useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { Arguments, CallName, Input, Output } from '../../src/core/api/contract';
import type { Localized } from '../../src/lib/text/localized';
import { textOf } from '../../src/lib/text/problem';
import { call, onPush } from './call';
import { useLink } from './http-bridge';

interface Answer {
  data?: unknown;
  error?: Localized;
}

interface Watch {
  name: CallName;
  input: unknown;
  users: number;
  state: 'idle' | 'asking' | 'outdated';
}

/** The engine's latest answer to each call that something on screen shows. */
const useAnswers = create<Record<string, Answer | undefined>>(() => ({}));
const watches = new Map<string, Watch>();

async function ask(key: string, watch: Watch): Promise<void> {
  if (watch.state !== 'idle') {
    watch.state = 'outdated';
    return;
  }
  do {
    watch.state = 'asking';
    const answer = await call(watch.name, watch.input as never).then(
      (data): Answer => ({ data }),
      (error): Answer => ({ data: useAnswers.getState()[key]?.data, error: textOf(error) }),
    );
    if (watches.get(key) !== watch) return;
    useAnswers.setState({ [key]: answer });
  } while (watch.state !== 'asking');
  watch.state = 'idle';
}

/** Asks again for everything shown whose call starts with `prefix`. */
export function refreshQueries(prefix = ''): void {
  for (const [key, watch] of watches) if (watch.name.startsWith(prefix)) ask(key, watch);
}

onPush((push) => push.type === 'changed' && refreshQueries(`${push.topic}.`));
useLink.subscribe(({ state }, before) => state === 'up' && before.state !== 'up' && refreshQueries());

function watchCall(key: string): () => void {
  const [name, input] = JSON.parse(key) as [CallName, unknown];
  const watch = watches.get(key) ?? { name, input: input ?? undefined, users: 0, state: 'idle' };
  watches.set(key, watch);
  if (watch.users++ === 0) ask(key, watch);
  return () => {
    if (--watch.users > 0) return;
    watches.delete(key);
    const { [key]: _, ...rest } = useAnswers.getState();
    useAnswers.setState(rest, true);
  };
}

export interface Query<Data> {
  /** While a changed input is being answered, this is still the previous input's data. */
  data: Data | undefined;
  error: Localized | undefined;
  isLoading: boolean;
}

/** Mirrors one call, and asks again whenever its topic changes. An input of null asks nothing. */
export function useQuery<Name extends CallName>(
  name: Name,
  ...[input]: Arguments<Name> | [Input<Name> | null]
): Query<Output<Name>> {
  const key = input === null ? null : JSON.stringify([name, input]);
  useEffect(() => (key === null ? undefined : watchCall(key)), [key]);
  const answer = useAnswers((answers) => (key === null ? undefined : answers[key]));
  const latest = useRef<unknown>(undefined);
  if (answer || key === null) latest.current = answer?.data;
  return { data: latest.current as Output<Name> | undefined, error: answer?.error, isLoading: key !== null && !answer };
}
