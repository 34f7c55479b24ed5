const SLICE_MS = 8;

let sliceEnds = 0;

/** Whether long work should `await breathe()` now, so that another session's call gets its turn on this thread. */
export const isOutOfBreath = (): boolean => Date.now() > sliceEnds;

export async function breathe(): Promise<void> {
  await new Promise(setImmediate);
  sliceEnds = Date.now() + SLICE_MS;
}
