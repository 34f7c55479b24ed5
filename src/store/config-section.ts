import type * as z from 'zod/mini';

export type SectionShape = Record<string, z.ZodMiniType>;
export type SectionValues<Shape extends SectionShape> = { [Key in keyof Shape]: z.output<Shape[Key]> };

/** One feature's part of config.json: a top-level key, the type of each field under it, and their defaults. */
export interface ConfigSection<Shape extends SectionShape> {
  name: string;
  shape: Shape;
  defaults: SectionValues<Shape>;
}

export function configSection<Shape extends SectionShape>(
  name: string,
  shape: Shape,
  defaults: SectionValues<Shape>,
): ConfigSection<Shape> {
  return { name, shape, defaults };
}
