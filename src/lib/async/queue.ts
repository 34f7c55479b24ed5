/** Runs work one piece at a time for each key, in the order it was given. A failure does not stop what follows. */
export function createQueue<Key = void>(): <T>(key: Key, work: () => T | Promise<T>) => Promise<T> {
  const tails = new Map<Key, Promise<unknown>>();
  return (key, work) => {
    const result = (tails.get(key) ?? Promise.resolve()).then(work);
    const tail: Promise<unknown> = result.catch(() => {}).then(() => tails.get(key) === tail && tails.delete(key));
    tails.set(key, tail);
    return result;
  };
}
