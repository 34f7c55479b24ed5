import { statSync } from 'node:fs';
import type * as Sqlite from '@photostructure/sqlite';
import { Problem } from '../lib/text/problem';
import { isDamage, setAside } from './database-damage';
import type { Schema } from './migrations';

export type SqlValue = string | number | bigint | Uint8Array | null;
/** Positional values for `?`, or one object for `:name`. */
export type SqlParameters = SqlValue[] | [Record<string, SqlValue>];

const BUSY_TIMEOUT_MS = 10_000;
/** Reading this much costs a run-once hook about as much as its share of the checkpoints. */
const MAX_WAL_BYTES = 512 * 1024;

/** The binding cuts a string at its first NUL, so that becomes the symbol for one. Exact bytes belong in a BLOB. */
function storable(parameters: SqlParameters): SqlParameters {
  const clean = (value: unknown): unknown => (typeof value === 'string' ? value.replaceAll('\0', '␀') : value);
  const [named] = parameters;
  if (named?.constructor !== Object) return parameters.map(clean) as SqlValue[];
  return [Object.fromEntries(Object.entries(named).map(([name, value]) => [name, clean(value) as SqlValue]))];
}

const inodeOf = (file: string): bigint | undefined => statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;

/** One SQLite connection with cached statements. Several processes and threads hold one each. */
export class Database {
  private readonly connection: Sqlite.DatabaseSyncInstance;
  private readonly inode: bigint | undefined;
  private readonly statements = new Map<string, Sqlite.StatementSyncInstance>();

  constructor(
    readonly file: string,
    schema: Schema,
  ) {
    // Loaded here, so that a guard verdict needs neither the time nor the success of this.
    const { DatabaseSync } = require('@photostructure/sqlite') as typeof Sqlite;
    this.inode = inodeOf(file);
    this.connection = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
    try {
      this.migrate(schema);
      this.trimWriteAheadLog();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** False once the file was set aside or deleted, by this process or another. Open it again then. */
  get isCurrent(): boolean {
    return this.connection.isOpen && (this.connection.isTransaction || inodeOf(this.file) === this.inode);
  }

  get<Row>(sql: string, ...parameters: SqlParameters): Row | undefined {
    return this.checked(() => this.prepare(sql).get(...storable(parameters))) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: SqlParameters): Row[] {
    return this.checked(() => this.prepare(sql).all(...storable(parameters))) as Row[];
  }

  /** Rows one at a time, from a statement of its own so that other queries can run meanwhile. */
  iterate<Row>(sql: string, ...parameters: SqlParameters): IterableIterator<Row> {
    return this.connection.prepare(sql).iterate(...storable(parameters)) as IterableIterator<Row>;
  }

  run(sql: string, ...parameters: SqlParameters): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.checked(() => this.prepare(sql).run(...storable(parameters)));
    return { changes: Number(changes), id: Number(lastInsertRowid) };
  }

  exec(sql: string): void {
    this.checked(() => this.connection.exec(sql));
  }

  /** Keep `work` short: every other hook on the machine waits for it. A nested call joins the outer one. */
  transaction<T>(work: () => T): T {
    if (this.connection.isTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.isOpen && this.connection.isTransaction) this.run('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    if (this.connection.isOpen) this.connection.close();
  }

  private checked<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error)) throw error;
      // Windows cannot rename an open file. Elsewhere, closing first would let SQLite write to the damaged one.
      if (process.platform === 'win32') this.close();
      const report = inodeOf(this.file) === this.inode ? setAside(this.file, error) : error;
      this.close();
      throw report;
    }
  }

  private prepare(sql: string): Sqlite.StatementSyncInstance {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }

  /**
   * Run-once hooks exit without closing. Each one that opens the database alone reads the whole write-ahead log and
   * takes none of it for copied, so SQLite's own checkpoints never start it afresh, and it would grow without end.
   */
  private trimWriteAheadLog(): void {
    if ((statSync(`${this.file}-wal`, { throwIfNoEntry: false })?.size ?? 0) <= MAX_WAL_BYTES) return;
    // If anyone else is at work, a later process does it.
    this.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }

  private formatVersion(): number {
    return this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  }

  private migrate({ migrations }: Schema): void {
    const found = this.formatVersion();
    if (found > migrations.length) {
      throw new Problem(
        `${this.file} was written by a newer Hooktray (format ${found}) and was left untouched. Upgrade Hooktray.`,
        `${this.file} 由更新版本的 Hooktray 写入（格式 ${found}），未作任何改动。请升级 Hooktray。`,
      );
    }
    this.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    if (found === migrations.length) return;
    this.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL');
    this.transaction(() => {
      // Read again under the lock: another process may have migrated meanwhile.
      for (let version = this.formatVersion() + 1; version <= migrations.length; version++) {
        this.exec(`${migrations[version - 1]}PRAGMA user_version = ${version}`);
      }
    });
  }
}
