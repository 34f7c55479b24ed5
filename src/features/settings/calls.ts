import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import { type Appearance, appearanceSection } from '../../core/appearance';
import type { Project } from '../../store/project';

export interface AppInfo {
  version: string;
  platform: string;
  home: string;
  data: string;
}

export const settingsCalls = {
  'app.info': call(noInput).returns<AppInfo>(),
  /** A window's host has arrived, with the system language where the person sits. Everything is shown afresh. */
  'app.setLocale': call(z.object({ locale: z.string(), timeZone: z.optional(z.string()) })).returns<void>(),
  'app.diagnostics': call(noInput).returns<string>(),
  'app.appearance': call(noInput).returns<Appearance>(),
  'app.setAppearance': call(z.partial(z.object(appearanceSection.shape))).returns<void>(),
  /** Projects of the sessions seen and folders added, most recently used first. */
  'app.projects': call(noInput).returns<Project[]>(),
  'app.addProject': call(z.object({ folder: z.string() })).returns<Project>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    settings: typeof settingsCalls;
  }
}
