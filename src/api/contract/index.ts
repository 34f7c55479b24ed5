import type { Localized } from '../../text/localized';
import { appCalls } from './app';
import { backupsCalls } from './backups';
import type { InputOf, OutputOf } from './call';
import { connectionCalls } from './connection';
import type { desktopCalls } from './desktop';
import { guardCalls } from './guard';
import { hooksCalls } from './hooks';
import { inboxCalls } from './inbox';
import { logCalls } from './log';
import { projectsCalls } from './projects';
import { requestsCalls } from './requests';

export type { Push, Topic } from '../../engine/push';

/** Everything a window may ask of the engine, over IPC in the tray app and over HTTP in `serve`. */
export const engineCalls = {
  ...appCalls,
  ...connectionCalls,
  ...inboxCalls,
  ...requestsCalls,
  ...hooksCalls,
  ...backupsCalls,
  ...logCalls,
  ...guardCalls,
  ...projectsCalls,
};

type Calls = typeof engineCalls & typeof desktopCalls;
export type CallName = keyof Calls;
export type Input<Name extends CallName> = InputOf<Calls[Name]>;
export type Output<Name extends CallName> = OutputOf<Calls[Name]>;
/** The input may be left out where the call takes none. */
export type Arguments<Name extends CallName> = undefined extends Input<Name> ? [Input<Name>?] : [Input<Name>];

export type CallResult = { value?: unknown } | { error: Localized };
