import { STEPS } from '../app/features';
import { Problem } from '../lib/text/problem';
import { type Locations, prepareDataFolder } from '../store/locations';
import { REFRESH_EVENT, refreshRunningApp } from './channel/client';
import { listenForHooks } from './channel/server';
import { Engine } from './engine';
import { reportFault } from './faults';
import { writeHelper } from './helper';
import { helperPlace } from './helper-place';
import { watchOutsideEdits } from './outside-edits';
import { handleFrame } from './pipeline';

/** Starts the engine that stays up and takes the helpers' events. A data folder has one at most. */
export async function startLiveEngine(locations: Locations, host: 'tray' | 'serve'): Promise<Engine> {
  prepareDataFolder(locations.data);
  if (await refreshRunningApp(locations.data)) {
    throw new Problem(
      'Hooktray is already running for this data folder. Quit it first.',
      'Hooktray 已在此数据文件夹上运行。请先退出它。',
    );
  }
  const engine = new Engine(locations, host);
  await writeHelper(locations.data, helperPlace(locations).shell);
  for (const { name, load } of STEPS) {
    try {
      await (await load()).start?.(engine);
    } catch (error) {
      reportFault(engine, `starting ${name}`, error);
    }
  }
  watchOutsideEdits(engine);
  const stop = await listenForHooks(locations.data, async (frame, signal) => {
    if (frame.event === REFRESH_EVENT) engine.changedAll();
    return handleFrame(engine, frame, signal);
  });
  engine.onClose(stop);
  return engine;
}

/** For the process that hosts a live engine: a stray error is recorded, and the other sessions carry on. */
export function surviveFaults(engine: Engine): void {
  process.on('uncaughtException', (error) => reportFault(engine, 'engine', error));
  process.on('unhandledRejection', (error) => reportFault(engine, 'engine', error));
}
