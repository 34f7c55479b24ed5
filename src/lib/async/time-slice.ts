const SLICE_MS = 5;

/** Lets long work share its thread: check `isUsedUp` often, and `await pause()` when it is true. */
export class TimeSlice {
  private endsAt = Date.now() + SLICE_MS;

  private readonly deadline: number;

  /** `limitMs` is for the whole work. */
  constructor(limitMs: number = Number.POSITIVE_INFINITY) {
    this.deadline = Date.now() + limitMs;
  }

  get isUsedUp(): boolean {
    return Date.now() > this.endsAt;
  }

  /** Lets whatever else waits on this thread run, and starts the next slice. False once the limit is past. */
  async pause(): Promise<boolean> {
    await new Promise(setImmediate);
    this.endsAt = Date.now() + SLICE_MS;
    return Date.now() < this.deadline;
  }
}
