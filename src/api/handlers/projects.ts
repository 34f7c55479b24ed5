import type { projectsCalls } from '../contract/projects';
import type { Handlers } from './handlers';

export const projectsHandlers: Handlers<typeof projectsCalls> = {};
