import type { Engine } from '../engine';
import type { ApiCall, OutputOf, ParsedInputOf } from './call';

/** One function for each call of a contract. Throw a `Problem` for what the person can put right. */
export type Handlers<Calls extends Record<string, ApiCall>, Context = Engine> = {
  [Name in keyof Calls]: (
    context: Context,
    input: ParsedInputOf<Calls[Name]>,
  ) => OutputOf<Calls[Name]> | Promise<OutputOf<Calls[Name]>>;
};

/** A feature's calls with their handlers. */
export interface Api {
  calls: Record<string, ApiCall>;
  handlers: object;
}

export const apiOf = <Calls extends Record<string, ApiCall>>(calls: Calls, handlers: Handlers<Calls>): Api => ({
  calls,
  handlers,
});
