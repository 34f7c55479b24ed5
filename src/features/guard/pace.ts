const SLICE_MS = 5;

/** Long work takes turns with other sessions' hooks, and ends at a deadline. */
export class Pace {
  private readonly deadline: number;
  private restAt: number;

  constructor(limitMs: number) {
    this.deadline = Date.now() + limitMs;
    this.restAt = Date.now() + SLICE_MS;
  }

  get isDue(): boolean {
    return Date.now() > this.restAt;
  }

  /** False once the time is up. */
  async rest(): Promise<boolean> {
    await new Promise((resolve) => setImmediate(resolve));
    this.restAt = Date.now() + SLICE_MS;
    return Date.now() < this.deadline;
  }
}
