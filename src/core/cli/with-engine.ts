import { findLocations } from '../../store/locations';
import { refreshEngine } from '../channel/client';
import { readEndpoint } from '../channel/endpoint';
import { Engine } from '../engine';

/** Runs a command against the data folder, whether the app is open or not. */
export async function withEngine<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
  const engine = new Engine(findLocations(), 'command');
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
      await refreshEngine(readEndpoint(engine.store.locations.data));
    }
  });
}
