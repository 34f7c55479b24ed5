import type { hooksCalls } from '../contract/hooks';
import type { Handlers } from './handlers';

export const hooksHandlers: Handlers<typeof hooksCalls> = {};
