import { connect, disconnect } from '../features/hooks/connection/connection';
import { withEngineChanging } from './with-engine';

export function install(): Promise<void> {
  return withEngineChanging(async ({ store }) => {
    const { path, before, after } = await connect(store);
    console.log(after === before ? `Hooktray is already in ${path}.` : `Added Hooktray's handlers to ${path}.`);
  });
}

export function uninstall(): Promise<void> {
  return withEngineChanging(async ({ store }) => {
    const { path, before, after } = await disconnect(store);
    console.log(after === before ? `Hooktray is not in ${path}.` : `Removed Hooktray's handlers from ${path}.`);
  });
}
