import * as z from 'zod/mini';
import { configSection } from '../../store/config-section';
import type { Project } from '../../store/project';

export const logSection = configSection(
  'log',
  {
    enabled: z.boolean(),
    /** 0 keeps everything. */
    retentionDays: z.number().check(z.minimum(0)),
    /** Repositories, so that a project's worktrees are left out with it. */
    excludedProjects: z.array(z.string()),
  },
  { enabled: true, retentionDays: 180, excludedProjects: [] },
);

export type LogSettings = typeof logSection.defaults;

export function isLogged({ enabled, excludedProjects }: LogSettings, project: Project): boolean {
  return enabled && !excludedProjects.includes(project.repository);
}
