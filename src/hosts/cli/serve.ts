import { startLiveEngine, surviveFaults } from '../../core/live';
import { findLocations } from '../../store/locations';
import { serveUi } from '../web/server';

export async function serve(port: number): Promise<void> {
  const engine = await startLiveEngine(findLocations(), 'serve');
  const url = await serveUi(engine, port).catch(async (error: unknown) => {
    await engine.close();
    throw error;
  });
  surviveFaults(engine);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => engine.close().finally(() => process.exit(0)));
  }
  console.log(`Hooktray is ready. Open this address, and keep it to yourself:\n${url}`);
}
