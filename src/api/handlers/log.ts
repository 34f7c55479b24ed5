import type { logCalls } from '../contract/log';
import type { Handlers } from './handlers';

export const logHandlers: Handlers<typeof logCalls> = {};
