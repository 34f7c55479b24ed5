import { existsSync } from 'node:fs';
import { databaseFile } from '../../../store/database-file';
import { BACKUPS_SCHEMA } from '../../../store/migrations';

export const vaultFile = (data: string): string => databaseFile(data, BACKUPS_SCHEMA);
export const hasVault = (data: string): boolean => existsSync(vaultFile(data));
