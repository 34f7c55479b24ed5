import type { backupsCalls } from '../contract/backups';
import type { Handlers } from './handlers';

export const backupsHandlers: Handlers<typeof backupsCalls> = {};
