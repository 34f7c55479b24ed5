import type { Database } from '../../../store/database';
import { openDatabase } from '../../../store/database-file';
import type { Locations } from '../../../store/locations';
import { BACKUPS_SCHEMA } from '../../../store/migrations';
import type { Store } from '../../../store/store';
import { type BackupSettings, backupsSection } from '../settings';

/** Every backup, in a database of its own: saving a project must not hold the lock that all hooks share. */
export class Vault {
  readonly db: Database;
  readonly locations: Locations;

  constructor(
    private readonly store: Store,
    /** Called when there is progress to show. */
    readonly onProgress: () => void = () => {},
  ) {
    this.locations = store.locations;
    this.db = openDatabase(store.locations.data, BACKUPS_SCHEMA);
    // A saved version must outlive a power cut, since the original is about to be overwritten.
    this.db.exec('PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216');
  }

  get settings(): BackupSettings {
    return this.store.config.read(backupsSection);
  }

  /** A transaction that does not wait for the disk, for bookkeeping that holds nobody's data. */
  lightly<T>(work: () => T): T {
    this.db.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.db.transaction(work);
    } finally {
      this.db.exec('PRAGMA synchronous = FULL');
    }
  }
}
