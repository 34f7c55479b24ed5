import { call, noInput } from '../../core/api/call';
import type { SelfTest } from './types';

export const selfTestCalls = {
  'selfTest.run': call(noInput).returns<SelfTest>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    selfTest: typeof selfTestCalls;
  }
}
