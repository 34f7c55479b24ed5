import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import type { Localized } from '../../lib/text/localized';
import type { Project } from '../../store/project';
import { type EnvironmentSettings, environmentShape } from '../environment/settings';
import type { ActivationRun, Preview, UsedSource, Variable } from '../environment/types';
import { type FormatSettings, formatShape } from '../format/settings';
import type { DetectedTool, FormatRun } from '../format/types';

export interface ProjectState extends Project {
  exists: boolean;
  format: FormatSettings;
  environment: EnvironmentSettings;
  /** The latest run of a formatter, or the latest activation, went wrong. */
  needsAttention: boolean;
}

export interface ProjectActivity {
  runs: (FormatRun & { id: number })[];
  failures: FormatRun[];
  activations: (ActivationRun & { id: number })[];
  variables: Variable[];
}

export interface Detection {
  tools: DetectedTool[];
  sources: (UsedSource & { folder: string })[];
}

const root = z.string();

export const projectsCalls = {
  'projects.list': call(noInput).returns<{ projects: ProjectState[]; problems: Localized[] }>(),
  'projects.activity': call(z.object({ root })).returns<ProjectActivity>(),
  /** Reads the project's files and runs nothing. */
  'projects.detect': call(z.object({ root })).returns<Detection>(),
  /** Runs direnv, mise, `python` and `node` if, and only if, the environment is on. */
  'projects.preview': call(z.object({ root, folder: z.optional(z.string()) })).returns<Preview>(),
  'projects.setFormat': call(z.object({ root, changes: z.partial(z.object(formatShape)) })).returns<void>(),
  'projects.setEnvironment': call(z.object({ root, changes: z.partial(z.object(environmentShape)) })).returns<void>(),
  /** One entry of `off`, so that ticks in quick succession do not undo each other. */
  'projects.useTool': call(z.object({ root, id: formatShape.off.def.element, isUsed: z.boolean() })).returns<void>(),
  'projects.useSource': call(
    z.object({ root, id: environmentShape.off.def.element, isUsed: z.boolean() }),
  ).returns<void>(),
  /** `replaces` is the variable's old name, or '' for a new one. With it, no other variable is overwritten. */
  'projects.setVariable': call(
    z.object({ root, name: z.string(), value: z.string(), replaces: z.optional(z.string()) }),
  ).returns<void>(),
  'projects.removeVariable': call(z.object({ root, name: z.string() })).returns<void>(),
  /** For a folder that is gone. Its settings, backups and log stay. */
  'projects.forget': call(z.object({ root })).returns<void>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    projects: typeof projectsCalls;
  }
}
