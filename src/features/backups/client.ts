import { type Engine, perEngine } from '../../core/engine';
import { type BackupCalls, callsHere } from './jobs';

const linkOf = perEngine(async (engine) => {
  const link = engine.isLive ? (await import('./worker-link')).callsInWorker(engine) : callsHere(engine.store, false);
  engine.onClose(link.close);
  return link;
});

/** The one way to the backups: through a worker in a live engine, and directly in a hook or a command. */
export async function backups<Name extends keyof BackupCalls>(
  engine: Engine,
  name: Name,
  ...parameters: Parameters<BackupCalls[Name]>
): Promise<Awaited<ReturnType<BackupCalls[Name]>>> {
  return (await (await linkOf(engine)).invoke(name, parameters)) as Awaited<ReturnType<BackupCalls[Name]>>;
}
