import type * as Parcel from '@parcel/watcher';
import { loadParcel } from '../parcel';
import { escaped } from '../paths';
import { MAX_DIRTY_PATHS, type Watcher } from './watcher';

/** Named, because the default on Windows first tries to run Watchman. */
const BACKEND = process.platform === 'win32' ? 'windows' : 'fs-events';

/** For macOS and Windows. Events come late and some never come, so background scans back it up. */
export class ParcelWatcher implements Watcher {
  readonly isExact = false;
  isBroken = false;
  /** Never rejects. */
  subscription: Promise<Parcel.AsyncSubscription | undefined>;
  private dirty = new Set<string>();
  private isRenewing = false;

  constructor(
    private readonly root: string,
    private readonly listeners: { onEvent(root: string): void; onLoss(root: string): void },
  ) {
    this.subscription = this.subscribe();
  }

  async take(): Promise<Set<string>> {
    await this.subscription;
    const paths = this.dirty;
    this.dirty = new Set();
    return paths;
  }

  /** Wait for this before the thread ends: the native side would call into a thread that is gone. */
  close(): Promise<void> {
    this.isBroken = true;
    return this.unsubscribe();
  }

  private async subscribe(): Promise<Parcel.AsyncSubscription | undefined> {
    const options: Parcel.Options = { backend: BACKEND, ignore: ['.git', 'node_modules'] };
    const subscription = await loadParcel()
      ?.subscribe(this.root, (error, events) => this.report(error, events), options)
      .catch(() => undefined);
    if (!subscription) this.isBroken = true;
    return subscription;
  }

  private async unsubscribe(): Promise<void> {
    await (await this.subscription)?.unsubscribe().catch(() => {});
  }

  private report(error: Error | null, events: Parcel.Event[]): void {
    if (this.isBroken) return;
    for (const { path } of events) this.dirty.add(escaped(path));
    if (this.dirty.size > MAX_DIRTY_PATHS) this.dirty = new Set([this.root]);
    if (error || events.some(({ path }) => path === this.root)) this.renew();
    this.listeners.onEvent(this.root);
  }

  /** A subscription ends when Windows' buffer overflows, and on both systems when the root is removed. */
  private renew(): void {
    if (this.isRenewing) return;
    this.isRenewing = true;
    this.subscription = this.unsubscribe().then(async () => {
      this.isRenewing = false;
      const renewed = this.isBroken ? undefined : await this.subscribe();
      // Anything may have changed, so the next command must not run before a full scan.
      this.dirty.add(this.root);
      if (!this.isBroken) this.listeners.onLoss(this.root);
      return renewed;
    });
  }
}
