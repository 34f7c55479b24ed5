import type { inboxCalls } from '../contract/inbox';
import type { Handlers } from './handlers';

export const inboxHandlers: Handlers<typeof inboxCalls> = {};
