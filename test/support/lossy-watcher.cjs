// Stands in for @parcel/watcher on Linux, and is worse than it: it delays events, loses some in silence, and loses
// whole batches with an error that ends the subscription, as an overflow does on Windows.
// A file lossy-watcher.json beside the watched folder overrides the defaults, and is read for each batch.
const { existsSync, lstatSync, readdirSync, readFileSync, watch } = require('node:fs');
const { dirname, join } = require('node:path');

const DEFAULTS = { seed: 1, delayMs: 50, silentShare: 0.2, reportedShare: 0.05, refuses: false };

function settingsOf(root) {
  const file = join(dirname(root), 'lossy-watcher.json');
  return { ...DEFAULTS, ...(existsSync(file) && JSON.parse(readFileSync(file, 'utf8'))) };
}

let state;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

exports.subscribe = async (root, callback, { ignore = [] } = {}) => {
  if (settingsOf(root).refuses) throw new Error('cannot watch');
  state ??= settingsOf(root).seed * 7919 + 104729;
  const ignored = new Set(ignore.map((name) => join(root, name)));
  const watchers = new Map();
  let batch = new Set();
  let timer;
  let isOver = false;

  const unsubscribe = async () => {
    isOver = true;
    clearTimeout(timer);
    for (const watcher of watchers.values()) watcher.close();
    watchers.clear();
  };
  const flush = () => {
    const { silentShare, reportedShare } = settingsOf(root);
    const paths = [...batch].filter(() => random() >= silentShare);
    [batch, timer] = [new Set(), undefined];
    const events = paths.map((path) => ({ path, type: existsSync(path) ? 'update' : 'delete' }));
    if (random() < reportedShare) {
      unsubscribe();
      callback(new Error('Buffer overflow. Some events may have been lost.'), []);
    } else if (events.length > 0) callback(null, events);
  };
  /** Watches one folder, and gives the folders in it. */
  const add = (folder) => {
    try {
      if (isOver || ignored.has(folder) || !lstatSync(folder).isDirectory()) return [];
      const watcher = watch(folder, (_, name) => report(join(folder, name ?? ''))).on('error', () => {});
      watchers.get(folder)?.close();
      watchers.set(folder, watcher);
      const entries = readdirSync(folder, { withFileTypes: true });
      return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
    } catch {
      return [];
    }
  };
  // The real ones subscribe on another thread, so this one must not hold up its own.
  const addTree = async (top) => {
    const folders = [top];
    for (const [at, folder] of folders.entries()) {
      folders.push(...add(folder));
      if (at % 10 === 9) await new Promise(setImmediate);
    }
  };
  const report = (path) => {
    if (ignored.has(path)) return;
    batch.add(path);
    addTree(path);
    timer ??= setTimeout(flush, settingsOf(root).delayMs * (1 + random()));
  };
  await addTree(root);
  return { unsubscribe };
};
