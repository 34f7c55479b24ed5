import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

interface Cache {
  /** V8 compares only the length of the source, so this says which file and runtime the code is of. */
  stamp: string;
  kinds: string[];
  code?: Buffer;
}

function readCache(file: string, stamp: string): Cache {
  try {
    const bytes = readFileSync(file);
    const end = bytes.indexOf('\n');
    const header = JSON.parse(bytes.toString('utf8', 0, end)) as Cache;
    if (header.stamp === stamp) return { ...header, code: bytes.subarray(end + 1) };
  } catch {}
  return { stamp, kinds: [] };
}

/**
 * Loads an ASCII CommonJS bundle with the code that V8 compiled for it in earlier runs, which is most of a short run.
 * `learn` saves that code again after a kind of run that it has not seen. Node's own cache needs Node 22.
 */
export function loadCompiled<Exports>(
  file: string,
  cacheFile: string,
): { exports: Exports; learn(kind: string): void } {
  const { ino, size, ctimeMs } = statSync(file);
  const { stamp, kinds, code } = readCache(cacheFile, `${ino} ${size} ${ctimeMs} ${process.versions.v8}`);
  const source = `(function (exports, require, __filename, __dirname) {${readFileSync(file, 'latin1')}\n})`;
  const script = new Script(source, { filename: file, cachedData: code });
  const exports = {} as Exports;
  script.runInThisContext()(exports, require, file, dirname(file));
  return {
    exports,
    learn(kind) {
      const known = script.cachedDataRejected ? [] : kinds;
      if (known.includes(kind)) return;
      const header = Buffer.from(`${JSON.stringify({ stamp, kinds: [...known, kind] })}\n`);
      const draft = `${cacheFile}.${process.pid}`;
      try {
        writeFileSync(draft, Buffer.concat([header, script.createCachedData()]), { mode: 0o600 });
        renameSync(draft, cacheFile);
      } catch {
        rmSync(draft, { force: true });
      }
    },
  };
}
