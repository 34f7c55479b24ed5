import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import type { ConnectionStatus } from './types';

export const connectionCalls = {
  'connection.status': call(noInput).returns<ConnectionStatus>(),
  /** What connecting or repairing would write. */
  'connection.preview': call(noInput).returns<{ before: string; after: string; enablesHooks: boolean }>(),
  /** Writes only if the result is the `after` that the person saw. */
  'connection.connect': call(z.object({ after: z.string() })).returns<void>(),
  'connection.disconnect': call(noInput).returns<void>(),
  'connection.probe': call(noInput).returns<{ ms: number }>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    connection: typeof connectionCalls;
  }
}
