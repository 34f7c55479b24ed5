import * as z from 'zod/mini';

export interface ApiCall<Input extends z.ZodMiniType = z.ZodMiniType, Output = unknown> {
  input: Input;
  /** Never set: it only carries the type. Outputs travel as JSON. */
  output?: Output;
}

export const noInput = z.undefined();

/** `call(z.object({ … })).returns<Result>()` declares one call of the contract. */
export function call<Input extends z.ZodMiniType>(input: Input): { returns<Output>(): ApiCall<Input, Output> } {
  return { returns: () => ({ input }) };
}

export type InputOf<C extends ApiCall> = z.input<C['input']>;
export type ParsedInputOf<C extends ApiCall> = z.output<C['input']>;
export type OutputOf<C extends ApiCall> = C extends ApiCall<z.ZodMiniType, infer Output> ? Output : never;
