import type { Engine } from '../../engine/engine';
import type { Call, OutputOf, ParsedInputOf } from '../contract/call';

/** One function for each call of a contract. Throw a `Problem` for what the person can put right. */
export type Handlers<Calls extends Record<string, Call>, Context = Engine> = {
  [Name in keyof Calls]: (
    context: Context,
    input: ParsedInputOf<Calls[Name]>,
  ) => OutputOf<Calls[Name]> | Promise<OutputOf<Calls[Name]>>;
};
