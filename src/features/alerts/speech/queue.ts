import { setTimeout as sleep } from 'node:timers/promises';
import type { Announcement } from './phrases';

/** Lets the sound ring out, and a burst of events gather. */
const GATHER_MS = 400;

/** Says one thing at a time. Whatever arrives meanwhile is handed over together. */
export class SpeechQueue {
  private waiting: Announcement[] = [];
  private isBusy = false;

  constructor(private readonly say: (announcements: Announcement[]) => Promise<void>) {}

  add(announcement: Announcement): void {
    this.waiting.push(announcement);
    if (!this.isBusy) this.drain();
  }

  withdraw(id: number): void {
    this.waiting = this.waiting.filter((announcement) => announcement.id !== id);
  }

  private async drain(): Promise<void> {
    this.isBusy = true;
    try {
      while (this.waiting.length > 0) {
        await sleep(GATHER_MS, undefined, { ref: false });
        if (this.waiting.length > 0) await this.say(this.waiting.splice(0));
      }
    } finally {
      this.isBusy = false;
    }
  }
}
