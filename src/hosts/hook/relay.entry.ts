// The helper for systems without bash: `relay.cjs DATA_FOLDER EVENT` with the payload on standard input.
import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { RELAYED_VARIABLES } from '../../agents/claude/environment';
import { sendFrame } from '../../core/channel/client';
import { print, runOnce } from './run-once';

async function relay(data: string, event: string): Promise<string> {
  const env = Object.fromEntries(RELAYED_VARIABLES.map((name) => [name, process.env[name]]));
  const frame = { event, deliveryId: randomUUID(), env, payload: await text(process.stdin) };
  const { reached, reply } = await sendFrame(data, frame);
  return reply ?? (reached && event === 'PermissionRequest' ? '' : runOnce(data, frame));
}

const [data = '', event = ''] = process.argv.slice(2);
relay(data, event).then((reply) => {
  print(reply);
  process.exit(0);
});
