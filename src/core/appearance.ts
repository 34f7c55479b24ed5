import * as z from 'zod/mini';
import { configSection } from '../store/config-section';

export const appearanceSection = configSection(
  'appearance',
  { language: z.enum(['system', 'en', 'zh']), theme: z.enum(['system', 'light', 'dark']) },
  { language: 'system', theme: 'system' },
);

export type Appearance = typeof appearanceSection.defaults;
