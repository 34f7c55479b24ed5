import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const VAULT_NAME = 'backups.db';

export const vaultFile = (data: string): string => join(data, VAULT_NAME);
export const hasVault = (data: string): boolean => existsSync(vaultFile(data));
