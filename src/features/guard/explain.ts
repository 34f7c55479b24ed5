import { escapeWildcards } from '../../lib/shell/marks';
import { MASK } from '../../lib/text/secrets';
import type { Exception } from './settings';
import type { Finding, Hit, Verdict } from './types';

/** The path that was reached, when the command does not spell it out. */
export function reachedPath({ path, matched }: Finding | Hit): string | undefined {
  if (!path || path[0] === '…' || matched.includes(path)) return undefined;
  return matched.split(/[\s"'>]+/).some((word) => word !== '' && path.endsWith(`/${word}`)) ? undefined : path;
}

function lineOf(finding: Finding): string {
  const { title, rule, matched, advice, isUncertain } = finding;
  const path = reachedPath(finding);
  const name = rule.includes(':') ? title.en : `${title.en} [${rule}]`;
  return `${name}: ${matched}${path ? ` (${isUncertain ? 'may reach' : 'reaches'} ${path})` : ''}. ${advice}`;
}

/** What Claude reads after a deny, and what the terminal shows above an ask. */
export function reasonOf({ decision, findings }: Verdict): string {
  const lines = findings.filter((finding) => finding.decision === decision).map(lineOf);
  if (decision === 'ask') return `Hooktray's guard asks first. ${lines.join('\n')}`;
  return `Hooktray's guard stopped this call. ${lines.join('\n')}\nThe user set this rule, so do not try another way to the same effect. If it is wrong, they can add an exception in Hooktray's Guard view.`;
}

/** The narrowest exception that lets a stopped call through. */
export function exactly({ rule, subject, repository }: Hit): Exception {
  return { rule, pattern: subject.split(MASK).map(escapeWildcards).join(MASK), project: repository };
}
