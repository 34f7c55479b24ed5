import { apiOf } from '../../core/api/handlers';
import { Problem } from '../../lib/text/problem';
import { connectionCalls } from './calls';
import { connect, disconnect, planConnection } from './connection';
import { probeConnection } from './probe';
import { connectionStatus } from './status';

export const api = apiOf(connectionCalls, {
  'connection.status': ({ store }) => connectionStatus(store),
  'connection.preview': ({ store }) => {
    const { before, after, receipt } = planConnection(store.locations, true);
    return { before: before ?? '', after, enablesHooks: receipt.enabledHooks === true };
  },
  'connection.connect': async (engine, { after }) => {
    const plan = planConnection(engine.store.locations, true);
    engine.changed('connection');
    if (plan.after !== after) {
      throw new Problem(
        `${plan.path} changed meanwhile, so nothing was written. Look at the change again.`,
        `${plan.path} 已被修改，因此未写入任何内容。请重新查看更改。`,
      );
    }
    await connect(engine.store, plan);
    engine.changed('connection');
  },
  'connection.disconnect': async (engine) => {
    await disconnect(engine.store);
    engine.changed('connection');
  },
  'connection.probe': async ({ store }) => ({ ms: await probeConnection(store.locations) }),
});
