import { findLocations } from '../../store/locations';
import { Engine } from '../engine';

/** Runs a command against the data folder, whether the app is open or not. */
export async function withEngine<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
  const engine = new Engine(findLocations(), 'once');
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}

/** The same for a command that changes something: an open app shows the change at once. */
export function withEngineChanging<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
  return withEngine(async (engine) => {
    try {
      return await work(engine);
    } finally {
      await (await import('../channel/client')).refreshRunningApp(engine.store.locations.data);
    }
  });
}
