import { create } from 'zustand';
import type { Bridge, WindowPush } from '../../src/core/api/bridge';
import { takeAddressParameter } from './address';

const RETRY_MS = 1_000;
/** The server sends a line every 15 seconds. */
const SILENCE_MS = 35_000;

/** `refused` means that the token is missing or from an earlier launch. */
export const useLink = create<{ state: 'up' | 'down' | 'refused' }>(() => ({ state: 'up' }));

/** Out of the address bar and the history, but kept for a reload of this tab. */
function adoptToken(): void {
  const token = takeAddressParameter('token');
  if (token !== null) sessionStorage.setItem('token', token);
}

const headers = (): HeadersInit => ({ authorization: `Bearer ${sessionStorage.getItem('token')}` });

async function readPushes(emit: (push: WindowPush) => void): Promise<'down' | 'refused'> {
  const silence = new AbortController();
  const response = await fetch('/api/pushes', { headers: headers(), signal: silence.signal });
  if (!response.ok || !response.body) return response.status === 401 ? 'refused' : 'down';
  useLink.setState({ state: 'up' });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = ''; ; ) {
    const timer = setTimeout(() => silence.abort(), SILENCE_MS);
    const { value } = await reader.read().finally(() => clearTimeout(timer));
    if (value === undefined) return 'down';
    const lines = (pending + value).split('\n');
    pending = lines.pop() ?? '';
    for (const line of lines) if (line) emit(JSON.parse(line));
  }
}

export function createHttpBridge(): Bridge {
  adoptToken();
  addEventListener('hashchange', adoptToken);
  const listeners = new Set<(push: WindowPush) => void>();
  const emit = (push: WindowPush): void => {
    for (const listener of listeners) listener(push);
  };
  const stayAttached = async (): Promise<void> => {
    useLink.setState({ state: await readPushes(emit).catch(() => 'down' as const) });
    setTimeout(stayAttached, RETRY_MS);
  };
  stayAttached();

  return {
    async invoke(name, input) {
      try {
        const body = JSON.stringify({ input });
        return await (await fetch(`/api/${name}`, { method: 'POST', headers: headers(), body })).json();
      } catch {
        return { error: { en: 'Hooktray cannot be reached.', zh: '无法连接到 Hooktray。' } };
      }
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
