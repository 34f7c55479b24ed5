import { groupBy } from '../../../lib/text/group-by';

/** Findings that say the same about several places of one file, in the order of their first. */
export function groupRepeats<T extends { rule: string; severity: string; script?: string }>(
  findings: readonly T[],
  messageOf: (finding: T) => string,
): [T, ...T[]][] {
  const groups = groupBy(
    findings,
    (finding) => `${finding.severity} ${finding.rule} ${messageOf(finding).replace(finding.script ?? '', '')}`,
  );
  return [...groups.values()] as [T, ...T[]][];
}
