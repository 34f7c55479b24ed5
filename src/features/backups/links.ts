import { dirname, resolve } from 'node:path';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { isWithin } from '../../lib/system/folders';
import type { Project } from '../../store/project';
import { backups } from './client';
import { excludedPaths, isHomeOrAbove, isScanned } from './coverage';
import { callOf, isSwitchedOn, promptIdOf } from './describe-call';
import type { CommandFilter } from './keeping';
import { realLocation, statOf } from './paths';
import { backupsSection } from './settings';
import { hasVault } from './store/vault-file';

/**
 * Whether a path of the project is saved before a command deletes it, going by its place alone. What turns out to be
 * past a limit makes the backups step ask.
 */
export function isCoveredByBackups({ store }: Engine, project: Project, path: string): boolean {
  const settings = store.config.read(backupsSection);
  const real = realLocation(resolve(path));
  if (!settings.enabled || isHomeOrAbove(project.root, store.locations)) return false;
  if (excludedPaths(settings, store.locations).some((other) => isWithin(real, other) || isWithin(other, real)))
    return false;
  return isScanned(project.root, statOf(real)?.isDirectory() === false ? dirname(real) : real);
}

/** The files that this prompt certainly changed, through Bash too, and left in place. */
export async function filesChangedInTurn(delivery: Delivery, engine: Engine): Promise<string[]> {
  if (!hasVault(engine.store.locations.data)) return [];
  return backups(engine, 'filesOfPrompt', delivery.payload.session_id, promptIdOf(delivery, engine));
}

/** Records what `work` does to the files as part of the calls of this prompt that last changed them. */
export async function withBackup<T>(
  delivery: Delivery,
  engine: Engine,
  paths: string[],
  work: () => Promise<T>,
): Promise<T> {
  if (!isSwitchedOn(engine)) return work();
  const targets = paths.map((path) => ({ path }));
  const call = callOf(delivery, engine, {
    useId: `format-${delivery.id}`,
    tool: 'Format',
    summary: '',
    kind: 'edit',
    targets,
  });
  await backups(engine, 'begin', call);
  try {
    return await work();
  } finally {
    await backups(engine, 'end', call, { how: 'ran', at: Date.now() });
    await backups(engine, 'foldIntoPrompt', call.sessionId, call.useId);
  }
}

/** Erases the commands that backups show beside their changes. */
export async function forgetCommands(engine: Engine, which: CommandFilter): Promise<void> {
  if (!hasVault(engine.store.locations.data)) return;
  await backups(engine, 'forgetCommands', which);
  engine.changed('backups');
}
