import { resolve } from 'node:path';
import { withEngine, withEngineChanging } from '../../../core/cli/with-engine';
import type { Engine } from '../../../core/engine';
import { formatBytes } from '../../../lib/text/bytes';
import { oneLine } from '../../../lib/text/excerpt';
import { revealHidden } from '../../../lib/text/hidden-characters';
import { runBackupJob } from '../client';
import { forgetPath } from '../forget';
import { realLocation, realPath } from '../paths';
import type { Change } from '../types';
import { sessionsInUse } from '../upkeep';
import { stillOverText } from '../wording';
import { counted, shownPath, shownTime } from './output';

const DEFAULT_LIMIT = 100;

interface Options {
  json?: boolean;
  limit?: number;
  forget?: boolean;
  exclude?: boolean;
  clean?: boolean;
}

function lineOf(change: Change, idWidth: number): string {
  const notes = [
    change.doubt && 'uncertain',
    !change.isRestorable && 'not saved',
    change.isUndone && 'undone',
    change.isPinned && 'pinned',
  ];
  return [
    String(change.id).padStart(idWidth),
    shownTime(change.savedAt),
    change.action.padEnd(8),
    shownPath(change.path) + (change.type === 'folder' ? '/' : ''),
    revealHidden(oneLine(`${change.tool} ${change.summary}`, 60)),
    ...notes.flatMap((note) => (note ? `[${note}]` : [])),
  ].join('  ');
}

/** A symlink stands both for itself and for what it leads to. */
const placesOf = (path: string): string[] => [...new Set([realLocation(resolve(path)), realPath(resolve(path))])];

async function list(engine: Engine, path: string | undefined, { json, limit }: Options): Promise<void> {
  const most = limit ?? (json ? Number.MAX_SAFE_INTEGER - 1 : DEFAULT_LIMIT);
  await runBackupJob(engine, 'closeAbandoned');
  const lists = await Promise.all(
    (path === undefined ? [undefined] : placesOf(path)).map((within) =>
      runBackupJob(engine, 'changes', { within, limit: most + 1 }),
    ),
  );
  const found = lists.flat().sort((a, b) => b.id - a.id);
  const changes = found.slice(0, most);
  if ((await runBackupJob(engine, 'interrupted')).length > 0) {
    console.error('A restore was cut short. Run "hooktray restore --finish" or "hooktray restore --roll-back".');
  }
  if (json)
    return console.log(
      JSON.stringify(
        changes.map((change) => ({ ...change, savedAt: new Date(change.savedAt).toISOString() })),
        null,
        2,
      ),
    );
  if (changes.length === 0)
    return console.log(path === undefined ? 'Nothing is saved yet.' : `Nothing is saved of ${revealHidden(path)}.`);
  console.log(changes.map((change) => lineOf(change, String(changes[0]?.id).length)).join('\n'));
  if (found.length > most) console.log('There are older ones: raise --limit.');
  console.log('"hooktray restore ID" puts back the version from just before that change.');
}

export async function listBackups(path: string | undefined, options: Options): Promise<void> {
  if (options.exclude && !options.forget) throw new Error('--exclude goes with --forget.');
  if (options.clean && path !== undefined) throw new Error('--clean takes no path. To erase one, use --forget.');
  if (!options.forget && !options.clean) return withEngine((engine) => list(engine, path, options));
  return withEngineChanging(async (engine) => {
    if (options.forget) {
      if (!path) throw new Error('Name the file or folder to forget.');
      let erased = 0;
      for (const place of placesOf(path)) erased += await forgetPath(engine, place, options.exclude ?? false);
      console.log(`Erased ${counted(erased, 'version')}.`);
    } else {
      const { erased, excessBytes } = await runBackupJob(engine, 'clean', sessionsInUse(engine));
      console.log(`Erased ${counted(erased, 'version')}.`);
      if (excessBytes > 0) console.log(stillOverText(formatBytes(excessBytes)).en);
    }
    const { bytes, versions } = await runBackupJob(engine, 'usage');
    console.log(`Backups hold ${counted(versions, 'version')} and use ${formatBytes(bytes)}.`);
  });
}
