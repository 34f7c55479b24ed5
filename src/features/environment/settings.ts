import * as z from 'zod/mini';
import type { SectionValues } from '../../store/config-section';
import { projectSection } from '../../store/project-section';

export const SOURCE_NAMES = {
  mise: 'mise',
  node: 'Node',
  uv: 'uv',
  venv: 'Python venv',
  poetry: 'Poetry',
  conda: 'conda',
  direnv: 'direnv',
} as const;
export type SourceId = keyof typeof SOURCE_NAMES;

export const environmentShape = {
  enabled: z.boolean(),
  /** Detected sources that must not be used. */
  off: z.array(z.enum(Object.keys(SOURCE_NAMES) as SourceId[])),
};
export type EnvironmentSettings = SectionValues<typeof environmentShape>;

export const environmentSection = projectSection('environment', environmentShape, { enabled: false, off: [] });
