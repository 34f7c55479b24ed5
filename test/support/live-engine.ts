import { callEngine } from '../../src/core/api/engine-api';
import { deliver, payloadOf } from './hooks';
import { createSandbox } from './sandbox';

/** A live engine in this process, with a listener in place of a browser. */
export function liveEngine(alerts = {}) {
  const sandbox = createSandbox({ projectName: 'shop' });
  sandbox.configure({ alerts, appearance: { language: 'en' } });
  const engine = sandbox.engine('serve');
  const pushes = [];
  const leave = engine.subscribe((push) => pushes.push(push));
  const call = async (name, input?) => {
    const result = await callEngine(engine, name, input);
    if (result.error) throw new Error(result.error.en);
    return result.value;
  };
  return {
    sandbox,
    engine,
    call,
    leave,
    send: (event, fields = {}, options = {}) => deliver(engine, payloadOf(sandbox, event, fields), options),
    pushed: (type) => pushes.filter((push) => push.type === type),
    alerts: () => pushes.flatMap((push) => push.alert ?? []),
    spoken: () => pushes.flatMap((push) => push.utterance?.text ?? []),
    queue: async () => (await call('requests.queue', {})).ids,
    statuses: async () => (await call('inbox.overview')).sessions.map(({ status }) => status),
  };
}
