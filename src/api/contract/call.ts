import * as z from 'zod/mini';

export interface Call<Input extends z.ZodMiniType = z.ZodMiniType, Output = unknown> {
  input: Input;
  /** Never set: it only carries the type. Outputs travel as JSON. */
  output?: Output;
}

export const noInput = z.undefined();

/** `call(z.object({ … })).returns<Result>()` declares one call of the contract. */
export function call<Input extends z.ZodMiniType>(input: Input): { returns<Output>(): Call<Input, Output> } {
  return { returns: () => ({ input }) };
}

export type InputOf<C extends Call> = z.input<C['input']>;
export type ParsedInputOf<C extends Call> = z.output<C['input']>;
export type OutputOf<C extends Call> = C extends Call<z.ZodMiniType, infer Output> ? Output : never;
