import type { Exception } from './settings';
import type { Finding, Hit, Verdict } from './types';

/** The path that was reached, when the command does not spell it out. */
export function reachedPath({ path, matched }: Finding | Hit): string | undefined {
  if (!path || path[0] === '…' || matched.includes(path)) return undefined;
  return matched.split(/[\s"'>]+/).some((word) => word !== '' && path.endsWith(`/${word}`)) ? undefined : path;
}

function lineOf(finding: Finding): string {
  const { title, rule, matched, advice, isUncertain, loses } = finding;
  const path = reachedPath(finding);
  const name = rule.includes(':') ? title.en : `${title.en} [${rule}]`;
  return `${name}: ${matched}${path ? ` (${isUncertain ? 'may reach' : 'reaches'} ${path})` : ''}. ${loses ? `It would lose ${loses}. ` : ''}${advice}`;
}

/** What Claude reads after a deny, and what the terminal shows above an ask. */
export function reasonOf({ decision, findings }: Verdict): string {
  const lines = findings.map(lineOf);
  if (decision === 'ask') return `Hooktray's guard asks first. ${lines.join('\n')}`;
  return `Hooktray's guard stopped this call. ${lines.join('\n')}\nThe user set this rule, so do not try another way to the same effect. If it is wrong, they can add an exception in Hooktray's Guard view.`;
}

/** The exception that lets a stopped call through, and no other. */
export function exactly({ rule, callText, fingerprint, repository }: Hit): Exception | undefined {
  return callText && fingerprint ? { rule, pattern: callText, project: repository, call: fingerprint } : undefined;
}
