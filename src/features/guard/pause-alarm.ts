import { type Engine, perEngine } from '../../core/engine';
import { pausedUntil } from './pause';

const alarm = perEngine((engine) => {
  const state: { timer?: NodeJS.Timeout } = {};
  engine.onClose(() => clearTimeout(state.timer));
  return state;
});

/** When the pause ends, or null. Also sets a timer that refreshes the UI at that moment. */
export function watchPause(engine: Engine): number | null {
  const until = pausedUntil(engine.store.locations.data);
  const state = alarm(engine);
  clearTimeout(state.timer);
  if (until !== null) state.timer = setTimeout(() => engine.changed('guard'), until - Date.now() + 1).unref();
  return until;
}
