// Keeps one project's Prettier loaded. Started as `prettier-worker.cjs PACKAGE_FOLDER`, on the project's own Node.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Prettier from 'prettier';
import type { Result } from './job';

export interface WorkerRequest {
  file: string;
  source: string;
  folder: string;
  ignoreFiles: string[];
}

/** `stale`: code that this process has loaded was changed since, and only a new process can load it again. */
export type WorkerReply = Result | 'stale';

const load = createRequire(__filename);
const startedAt = Date.now() - process.uptime() * 1000;
const seenSetups = new Set<string>();
let loadedFiles: string[] = [];

/** Only the debugger can list ES modules, which is what configurations and plugins usually are. */
function listLoadedFiles(): string[] {
  const files = new Set(Object.keys(load.cache));
  const session = new (load('node:inspector') as typeof import('node:inspector')).Session();
  session.connect();
  session.on(
    'Debugger.scriptParsed',
    ({ params: { url } }) => url.startsWith('file:') && files.add(fileURLToPath(url)),
  );
  session.post('Debugger.enable');
  session.disconnect();
  return [...files].filter((file) => !file.startsWith(__dirname));
}

const hasChanged = (file: string): boolean =>
  (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Number.POSITIVE_INFINITY) > startedAt;

async function format({ file, source, folder, ignoreFiles }: WorkerRequest): Promise<Result> {
  process.chdir(folder);
  const prettier = load(process.argv[2] as string) as typeof Prettier;
  await prettier.clearConfigCache();
  for (const ignorePath of ignoreFiles) {
    if (prettier.version.startsWith('2.') && ignorePath.endsWith('.gitignore')) continue;
    if ((await prettier.getFileInfo(file, { ignorePath, resolveConfig: false })).ignored) return { text: source };
  }
  const options = await prettier.resolveConfig(file, { editorconfig: true });
  seenSetups.add(JSON.stringify([await prettier.resolveConfigFile(file), options]));
  try {
    return { text: await prettier.format(source, { ...options, filepath: file }) };
  } catch (error) {
    const { loc, message } = error as Error & { loc?: unknown };
    if (loc) return { outcome: 'syntax', message };
    if (/^No parser could be inferred/.test(message)) return { text: source };
    throw error;
  }
}

process.on('message', async (request: WorkerRequest) => {
  const reply = (message: WorkerReply): unknown => process.send?.(message);
  if (loadedFiles.some(hasChanged)) return reply('stale');
  const known = seenSetups.size;
  const result = await format(request).catch(
    (error: unknown): Result => ({ outcome: 'crashed', message: String(error) }),
  );
  // Windows lets nobody move or delete a folder that a process is in.
  process.chdir(parse(process.execPath).root);
  reply(result);
  if (seenSetups.size > known) loadedFiles = listLoadedFiles();
});
process.on('disconnect', () => process.exit());
