const SLICE_MS = 5;

/** Lets long work share its thread: check `isUsedUp` often, and `await pause()` when it is true. */
export class TimeSlice {
  private endsAt = Date.now() + SLICE_MS;

  get isUsedUp(): boolean {
    return Date.now() > this.endsAt;
  }

  /** Lets whatever else waits on this thread run, and starts the next slice. */
  async pause(): Promise<void> {
    await new Promise(setImmediate);
    this.endsAt = Date.now() + SLICE_MS;
  }
}
