import { findLocations } from '../../store/locations';
import { startUiEngine } from '../ui-engine';
import { serveUi } from '../web/server';

export async function serve(port: number): Promise<void> {
  const { engine, quit } = await startUiEngine(findLocations(), 'serve');
  const url = await serveUi(engine, port).catch(async (error: unknown) => {
    await quit();
    throw error;
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(signal, () => quit().finally(() => process.exit(0)));
  console.log(`Hooktray is ready. Open this address, and keep it to yourself:\n${url}`);
}
