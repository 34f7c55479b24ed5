import { type FSWatcher, watch } from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from '../../../lib/system/folders';
import { onDisk } from '../paths';
import type { OpenCall } from '../store/calls';

const MAX_FOLDERS = 100;
const SHORTEST_PAUSE_MS = 15;
/** The command may already be running, so looking takes no more than this share of the time. */
const LOOKING_SHARE = 0.2;

/** Saves hand edits as they are made while a permission request waits: a Yes in the terminal comes with no event. */
export class PendingWatch {
  private readonly watchers: FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;
  private pause = SHORTEST_PAUSE_MS;
  private isClosed = false;

  constructor(
    readonly call: OpenCall,
    /** `onEvent` hears of every event. `look` records what changed, and must not reject. */
    private readonly hooks: { isTreeWatched: boolean; onEvent(): void; look(): Promise<unknown> },
  ) {
    const isRecursive = call.isWide && process.platform !== 'linux';
    // On Windows, a watch inside the project would keep the command from renaming any folder above it.
    const folders = [...new Set(call.named.map(dirname))].filter((each) => !isRecursive || !isWithin(each, call.root));
    for (const folder of folders.slice(0, MAX_FOLDERS)) this.add(folder, false);
    if (call.isWide && !hooks.isTreeWatched) this.add(call.root, isRecursive);
    this.nudge();
  }

  nudge(): void {
    if (this.timer || this.isClosed) return;
    this.timer = setTimeout(async () => {
      this.timer = undefined;
      const started = Date.now();
      await this.hooks.look();
      this.pause = Math.max(SHORTEST_PAUSE_MS, (Date.now() - started) / LOOKING_SHARE);
    }, this.pause);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    for (const watcher of this.watchers) watcher.close();
  }

  private add(folder: string, recursive: boolean): void {
    try {
      const watcher = watch(onDisk(folder), { recursive }, () => {
        this.hooks.onEvent();
        this.nudge();
      });
      this.watchers.push(watcher.on('error', () => watcher.close()));
    } catch {
      // The folder is yet to be made.
    }
  }
}
