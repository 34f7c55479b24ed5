import { formatDuration } from '../../src/lib/text/duration';
import { useQuery } from '../bridge/use-query';
import { useLanguage } from '../shell/appearance';
import { permissionsText } from './texts';

/** For the Log: the name and the value of how long a call waited for permission. No value if it did not. */
export function useWaitFact(sessionId: string | null, callId: string | null): [string, string | null] {
  const language = useLanguage();
  const { data: ms, isLoading } = useQuery('permissions.wait', sessionId && callId ? { sessionId, callId } : null);
  return [permissionsText[language].waited, isLoading || typeof ms !== 'number' ? null : formatDuration(ms, language)];
}
