import { stopBackgroundEngine } from '../../core/background-engine';
import { withEngineChanging } from '../../core/cli/with-engine';
import { offerSwitchedOffHooks } from '../hooks';
import { connect, disconnect, planConnection } from './connection';
import { probeConnection } from './probe';
import { connectionStatus } from './status';

export function install(): Promise<void> {
  return withEngineChanging(async ({ store }) => {
    const { path, before, after } = await connect(store, planConnection(store.locations));
    console.log(after === before ? `Hooktray is already in ${path}.` : `Added Hooktray's handlers to ${path}.`);
    console.log(`A test event went through the helper in ${Math.round(await probeConnection(store.locations))} ms.`);
    const { state, problem } = connectionStatus(store);
    if (state === 'locked') throw new Error(`Claude Code will not run the handlers. ${problem?.en}`);
    if (state === 'disabled') {
      console.error(`Warning: "disableAllHooks" is true in ${path}. No hook runs until you remove it.`);
    }
  });
}

export function uninstall(restoreHooks: boolean): Promise<void> {
  return withEngineChanging(async (engine) => {
    const { path, before, after } = await disconnect(engine.store);
    console.log(after === before ? `Hooktray is not in ${path}.` : `Removed Hooktray's handlers from ${path}.`);
    await stopBackgroundEngine(engine.store.locations.data);
    await offerSwitchedOffHooks(engine, restoreHooks);
  });
}
