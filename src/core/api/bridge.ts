import type { ViewLink } from '../views';
import type { CallResult, Push } from './contract';

/** What the tray app adds to the engine's pushes. */
export type WindowPush = Push | { type: 'navigate'; link: ViewLink } | { type: 'hotkey'; action: 'allow' | 'deny' };

/** A window's way to the engine: the preload script in the tray app, HTTP in a browser. */
export interface Bridge {
  invoke(name: string, input: unknown): Promise<CallResult>;
  subscribe(listener: (push: WindowPush) => void): () => void;
}
