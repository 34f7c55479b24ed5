import type { guardCalls } from '../contract/guard';
import type { Handlers } from './handlers';

export const guardHandlers: Handlers<typeof guardCalls> = {};
