import { Config } from './config';
import type { Database } from './database';
import { openDatabase } from './database-file';
import type { Locations } from './locations';
import { MAIN_SCHEMA } from './migrations';

/** The data folder. The database opens on first use. */
export class Store {
  readonly config: Config;
  private connection: Database | undefined;

  constructor(
    readonly locations: Locations,
    private readonly isImpatient = false,
  ) {
    this.config = new Config(locations.data);
  }

  get db(): Database {
    if (!this.connection?.isCurrent) this.close();
    this.connection ??= openDatabase(this.locations.data, MAIN_SCHEMA, this.isImpatient);
    return this.connection;
  }

  close(): void {
    this.connection?.close();
    this.connection = undefined;
  }
}
