import { isDeepStrictEqual } from 'node:util';
import type { Delivery } from './delivery';
import { clientOf } from './turns';

const MAX_OPEN_CALLS = 256;

export interface OpenCall {
  /** Its PreToolUse, with what later steps concluded about it. */
  delivery: Delivery;
  state: 'unasked' | 'asked' | 'allowed';
}

export function isSameConversation(a: Delivery, b: Delivery): boolean {
  return clientOf(a) === clientOf(b) && a.payload.agent_id === b.payload.agent_id;
}

const isSameTool = (a: Delivery, b: Delivery): boolean => isSameConversation(a, b) && a.tool?.name === b.tool?.name;

export function isSameCall(a: Delivery, b: Delivery): boolean {
  return isSameTool(a, b) && isDeepStrictEqual(a.tool?.input, b.tool?.input);
}

/** Calls between their PreToolUse and their end. A PermissionRequest names no call, so it is matched to one here. */
export class OpenCalls {
  private calls: OpenCall[] = [];

  add(delivery: Delivery): void {
    if (this.calls.push({ delivery, state: 'unasked' }) > MAX_OPEN_CALLS) this.calls.shift();
  }

  /** The first identical call, or else the latest of that tool: another hook may have rewritten the input. */
  claim(request: Delivery): OpenCall | undefined {
    const candidates = this.calls.filter(({ delivery, state }) => state === 'unasked' && isSameTool(delivery, request));
    const call = candidates.find(({ delivery }) => isSameCall(delivery, request)) ?? candidates.at(-1);
    if (call) call.state = 'asked';
    return call;
  }

  /** Of identical calls, one that was allowed in Hooktray is the one that ended, whichever id it was matched to. */
  end(result: Delivery): OpenCall | undefined {
    const named = this.calls.find(({ delivery }) => delivery.tool?.useId === result.tool?.useId);
    const twin =
      named?.state === 'asked' &&
      this.calls.find(({ delivery, state }) => state === 'allowed' && isSameCall(delivery, named.delivery));
    if (twin) named.delivery = twin.delivery;
    const ended = twin || named;
    this.calls = this.calls.filter((call) => call !== ended);
    return ended;
  }

  /** Whether this is the only call that the request can be about, so that its id is certain. */
  isOnlyMatch(call: OpenCall, request: Delivery): boolean {
    return this.calls.every((other) => isSameCall(other.delivery, request) === (other === call));
  }

  forget(isOver: (delivery: Delivery) => boolean): void {
    this.calls = this.calls.filter(({ delivery }) => !isOver(delivery));
  }
}
