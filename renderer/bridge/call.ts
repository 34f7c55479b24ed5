import type { Bridge } from '../../src/core/api/bridge';
import type { Arguments, CallName, Output } from '../../src/core/api/contract';
import { Problem } from '../../src/lib/text/problem';
import { createHttpBridge } from './http-bridge';

const preloaded = (window as { hooktray?: Bridge }).hooktray;
const bridge = preloaded ?? createHttpBridge();

/** True in the tray app, false in a browser. */
export const isDesktop = preloaded !== undefined;

export const onPush = bridge.subscribe;

export async function call<Name extends CallName>(name: Name, ...[input]: Arguments<Name>): Promise<Output<Name>> {
  const result = await bridge.invoke(name, input);
  if ('error' in result) throw new Problem(result.error.en, result.error.zh);
  return result.value as Output<Name>;
}
