import type { Localized } from '../../lib/text/localized';
import type { ApiCall, InputOf, OutputOf } from './call';

/** Each feature's calls.ts adds its calls here, so that a view's use of them is type-checked. */
// biome-ignore lint/suspicious/noEmptyInterface: other files extend it
export interface Contracts {}

/** What the engine tells its windows without being asked. A feature may add its own kinds. */
export interface Pushes {
  changed: { topic: Topic };
}

type Contract = Contracts[keyof Contracts];
type NamesOf<Calls> = Calls extends unknown ? keyof Calls : never;
type Named<Name extends CallName> = Extract<Contract, Record<Name, ApiCall>>[Name];

/** Everything a window may ask, over IPC in the tray app and over HTTP in `serve`. */
export type CallName = NamesOf<Contract>;
export type Input<Name extends CallName> = InputOf<Named<Name>>;
export type Output<Name extends CallName> = OutputOf<Named<Name>>;
/** The input may be left out where the call takes none. */
export type Arguments<Name extends CallName> = undefined extends Input<Name> ? [Input<Name>?] : [Input<Name>];

export type CallResult = { value?: unknown } | { error: Localized };

type TopicOf<Name> = Name extends `${infer Prefix}.${string}` ? Prefix : never;
/** The part of a call's name before the dot. */
export type Topic = TopicOf<CallName>;

export type Push = { [Type in keyof Pushes]: { type: Type } & Pushes[Type] }[keyof Pushes];
