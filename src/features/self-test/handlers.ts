import { apiOf } from '../../core/api/handlers';
import { selfTestCalls } from './calls';

export const api = apiOf(selfTestCalls, {
  'selfTest.run': async (engine) => (await import('./run')).runSelfTest(engine),
});
