import * as z from 'zod/mini';
import { type ConfigSection, configSection, type SectionShape, type SectionValues } from './config-section';

type ProjectsShape<Settings> = { projects: z.ZodMiniType<Record<string, Partial<Settings>>> };

/** A part of config.json that holds one entry for each repository, under `projects`. */
export interface ProjectSection<Settings> extends ConfigSection<ProjectsShape<Settings>> {
  projectDefaults: Settings;
}

export function projectSection<Shape extends SectionShape>(
  name: string,
  shape: Shape,
  projectDefaults: SectionValues<Shape>,
): ProjectSection<SectionValues<Shape>> {
  const projects = z.record(z.string(), z.partial(z.looseObject(shape)));
  const section = configSection(name, { projects } as unknown as ProjectsShape<SectionValues<Shape>>, { projects: {} });
  return { ...section, projectDefaults };
}
