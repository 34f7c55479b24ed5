import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import { answerSchema } from '../../core/reply';
import type { LiveSession } from '../sessions/types';
import type { PendingRequest } from './types';

export interface RequestQueue {
  ids: string[];
  /** The chosen request, or else the oldest. Only this one is sent whole, since it may be megabytes. */
  shown?: PendingRequest;
  session?: LiveSession;
}

export const requestsCalls = {
  'requests.queue': call(z.object({ chosen: z.optional(z.string()) })).returns<RequestQueue>(),
  'requests.answer': call(
    z.object({ id: z.string(), answer: answerSchema, via: z._default(z.enum(['popup', 'hotkey']), 'popup') }),
  ).returns<void>(),
  'requests.stopCountdown': call(z.object({ id: z.string() })).returns<void>(),
  'requests.handBackAll': call(noInput).returns<void>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    requests: typeof requestsCalls;
  }
}
