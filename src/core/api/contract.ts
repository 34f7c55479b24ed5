import { inboxCalls } from '../../features/alerts/calls';
import { backupsCalls } from '../../features/backups/calls';
import { connectionCalls } from '../../features/connection/calls';
import { guardCalls } from '../../features/guard/calls';
import { hooksCalls } from '../../features/hooks/calls';
import { logCalls } from '../../features/log/calls';
import { projectsCalls } from '../../features/projects/calls';
import { requestsCalls } from '../../features/requests/calls';
import { appCalls } from '../../features/settings/calls';
import type { desktopCalls } from '../../hosts/desktop/calls';
import type { Localized } from '../../lib/text/localized';
import type { InputOf, OutputOf } from './call';

export type { Push, Topic } from '../push';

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
