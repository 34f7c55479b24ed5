import { isWithin } from '../../../lib/system/folders';
import type { ShellVariables } from '../../../lib/system/variables';
import type { Database } from '../../../store/database';
import { openDatabase } from '../../../store/database-file';
import type { Locations } from '../../../store/locations';
import { BACKUPS_SCHEMA } from '../../../store/migrations';
import type { Store } from '../../../store/store';
import { Backlog } from '../capture/backlog';
import { realPath } from '../paths';
import { type BackupSettings, backupsSection } from '../settings';

/** Often enough that SQLite's own checkpoint, which waits for the disk, seldom falls into a hook. */
const CHECKPOINT_EVERY_CALLS = 16;

/** What a hook says of the agent that sent it. It is kept in memory only. */
export interface Client {
  variables: ShellVariables;
  agentFolder: string;
}

/** Every backup, in a database of its own: saving a project must not hold the lock that all hooks share. */
export class Vault {
  readonly db: Database;
  readonly locations: Locations;
  readonly backlog = new Backlog(this);
  /** By project root, the most recently heard from last. */
  private readonly clients = new Map<string, Client>();
  private callsSinceCheckpoint = 0;

  constructor(
    private readonly store: Store,
    /** Called when there is progress to show. */
    readonly onProgress: () => void = () => {},
  ) {
    this.locations = store.locations;
    this.db = openDatabase(store.locations.data, BACKUPS_SCHEMA);
    this.db.exec('PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216');
  }

  get settings(): BackupSettings {
    return this.store.config.read(backupsSection);
  }

  noteClient(root: string, { variables, agentFolder }: Client): void {
    this.clients.delete(root);
    this.clients.set(root, { variables, agentFolder: realPath(agentFolder) });
  }

  /** Those of the project that the folder is in, or else of the latest hook. Undefined if no hook has come. */
  variablesAt(folder: string): ShellVariables | undefined {
    const clients = [...this.clients];
    return (clients.findLast(([root]) => isWithin(folder, root)) ?? clients.at(-1))?.[1].variables;
  }

  get agentFolders(): string[] {
    const folders = [...this.clients.values()].map(({ agentFolder }) => agentFolder);
    return folders.length > 0 ? folders : [realPath(this.locations.claude)];
  }

  /** Call this in a `withoutSync` transaction that saves a version. */
  markSyncDue(): void {
    this.db.run('UPDATE disk_sync SET is_due = 1');
  }

  /** Makes the versions that any process has saved outlive a power cut: one full commit flushes all before it. */
  sync(): void {
    if (this.db.get('SELECT 1 FROM disk_sync WHERE is_due')) this.db.run('UPDATE disk_sync SET is_due = 0');
  }

  syncBetweenCalls(): void {
    if (++this.callsSinceCheckpoint >= CHECKPOINT_EVERY_CALLS) {
      this.callsSinceCheckpoint = 0;
      this.db.exec('PRAGMA wal_checkpoint(PASSIVE)');
      // The first commit after a checkpoint waits for the disk too, so it is made here.
      this.markSyncDue();
    }
    this.sync();
  }

  /** A transaction that outlives this process but does not wait for the disk, as all others do. */
  withoutSync<T>(work: () => T): T {
    this.db.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.db.transaction(work);
    } finally {
      this.db.exec('PRAGMA synchronous = FULL');
    }
  }
}
