import { meets } from '../../agents/claude/rules/matching';
import type { Need } from '../../agents/claude/rules/types';
import { groupBy } from '../../lib/text/group-by';
import type { Store } from '../../store/store';
import { type Rulebook, rulebookAt } from './rulebook';

/** Today's rules of each repository, read once. */
export function rulebooksOf({ locations }: Store): (repository: string) => Rulebook {
  const books = new Map<string, Rulebook>();
  return (repository) => {
    if (!books.has(repository)) books.set(repository, rulebookAt(locations, repository, repository));
    return books.get(repository) as Rulebook;
  };
}

export const isMet = (need: Need, { rules, place }: Rulebook): boolean =>
  rules.allow.some((rule) => meets(rule, need, place));

/**
 * What no suggestion may cover. Of a denied line with several parts, those count that were never allowed elsewhere, so
 * that a no to `npm test && git push` does not stand against `npm test`. At least one part of each line counts.
 */
export function deniedNeeds({ db }: Store, bookOf: (repository: string) => Rulebook): Need[] {
  const rows = db.all<Need & { request_id: number; repository: string }>(
    'SELECT request_id, repository, tool, text FROM permission_causes INDEXED BY permission_cause_denied WHERE is_denied AND tool IS NOT NULL',
  );
  const wasAllowed = ({ tool, text }: Need): unknown =>
    db.get(
      `SELECT 1 FROM permission_causes JOIN permission_requests ON id = request_id
       WHERE permission_causes.tool = ? AND text = ? AND is_denied = 0 AND answer IN ('allowed', 'always')`,
      tool,
      text,
    );
  return [...groupBy(rows, (row) => String(row.request_id)).values()].flatMap((needs) => {
    if (needs.length === 1) return needs;
    const blamed = needs.filter((need) => !wasAllowed(need) && !isMet(need, bookOf(need.repository)));
    return blamed.length > 0 ? blamed : needs;
  });
}
