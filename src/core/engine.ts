import type { Locations } from '../store/locations';
import { Store } from '../store/store';
import { type Push, TOPICS, type Topic } from './push';

const CHANGE_INTERVAL_MS = 100;

/** `once` lives for one hook or one command. The other two stay up, and may keep caches, watchers and workers. */
export type Host = 'once' | 'tray' | 'serve';

export class Engine {
  readonly store: Store;
  private readonly listeners = new Set<(push: Push) => void>();
  private readonly closers: (() => void | Promise<void>)[] = [];
  /** Topics announced within the last interval, and whether each has changed again since. */
  private readonly recent = new Map<Topic, boolean>();

  constructor(
    locations: Locations,
    readonly host: Host,
  ) {
    this.store = new Store(locations);
  }

  get isLive(): boolean {
    return this.host !== 'once';
  }

  /** Whether a tray app or a browser is there to show things. */
  get hasAudience(): boolean {
    return this.listeners.size > 0;
  }

  subscribe(listener: (push: Push) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  push(push: Push): void {
    for (const listener of this.listeners) listener(push);
  }

  /** Makes views of the topic ask again. Cheap to call on every event: a burst becomes ten pushes a second. */
  changed(topic: Topic): void {
    if (!this.hasAudience) return;
    const isRecent = this.recent.has(topic);
    this.recent.set(topic, isRecent);
    if (isRecent) return;
    // After the hook's reply has left.
    setImmediate(() => this.push({ type: 'changed', topic }));
    setTimeout(() => {
      const again = this.recent.get(topic);
      this.recent.delete(topic);
      if (again) this.changed(topic);
    }, CHANGE_INTERVAL_MS).unref();
  }

  changedAll(): void {
    for (const topic of TOPICS) this.changed(topic);
  }

  onClose(closer: () => void | Promise<void>): void {
    this.closers.push(closer);
  }

  async close(): Promise<void> {
    for (const closer of this.closers.splice(0).reverse()) await closer();
    this.store.close();
  }
}

/** State that belongs to one engine, made on first use. */
export function perEngine<T>(create: (engine: Engine) => T): (engine: Engine) => T {
  const instances = new WeakMap<Engine, T>();
  return (engine) => {
    if (!instances.has(engine)) instances.set(engine, create(engine));
    return instances.get(engine) as T;
  };
}
