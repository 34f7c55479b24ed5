import { useMemo } from 'react';
import type { DiffLine } from '../../src/lib/text/line-diff';
import { secretHider } from '../../src/lib/text/secrets/lines';

/** `secrets` are exact values to hide besides those that the rules find. */
export function useSecretHider(before: string, after: string, secrets: string[] = []): (line: DiffLine) => DiffLine {
  // Each answer of the engine brings a new list, though seldom new values.
  const values = JSON.stringify(secrets);
  return useMemo(() => secretHider(before, after, JSON.parse(values)), [before, after, values]);
}
