import type { Database } from '../../../store/database';

export const epochOf = (db: Database): number | undefined =>
  db.get<{ value: number }>('SELECT value FROM epoch')?.value;

/** Call this in any transaction that drops entries, or their contents. */
export const raiseEpoch = (db: Database): void => db.exec('UPDATE epoch SET value = value + 1');
