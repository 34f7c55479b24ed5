import { findingsIn } from '../../agents/claude/rules/findings';
import { meets, patternOf } from '../../agents/claude/rules/matching';
import { isPlaced, readRuleText } from '../../agents/claude/rules/rule-text';
import type { Need, PlacedRule } from '../../agents/claude/rules/types';
import { localized } from '../../lib/text/localized';
import { MASK } from '../../lib/text/secrets';
import type { Store } from '../../store/store';
import { isMet, rulebooksOf } from './denials';
import { rulebookAt } from './rulebook';
import type { Coverage } from './types';

const MAX_DENIED_EXAMPLES = 3;

export const HAS_MASK = localized(`Replace ${MASK} with a wildcard.`, `请把 ${MASK} 换成通配符。`);

type Row = Need & { request_id: number; repository: string; is_denied: number; is_alone: number };

/** The rows that a rule may match. The index finds a command by how it starts. */
function candidatesFor({ db }: Store, { rule }: PlacedRule): Row[] {
  const tools = rule.tool === 'Edit' ? ['Edit', 'Read'] : [rule.tool];
  const start = rule.tool === 'Bash' ? (patternOf(rule).start.split(' ')[0] ?? '') : '';
  const select = `SELECT request_id, repository, tool, text, is_denied,
    (SELECT count(*) = 1 FROM permission_causes WHERE request_id = cause.request_id) AS is_alone FROM permission_causes AS cause`;
  if (rule.tool.startsWith('mcp__')) return db.all(`${select} WHERE tool >= 'mcp__' AND tool < 'mcp_a'`);
  return tools.flatMap((tool) =>
    db.all<Row>(`${select} WHERE tool = ? AND text >= ? AND text < ?`, tool, start, `${start}\u{10FFFF}`),
  );
}

/** What these allow rules would have done, in one project or in all. */
export function coverage(store: Store, project: string | undefined, texts: string[], needs: Need[] = []): Coverage {
  const { db, locations } = store;
  const book = rulebookAt(locations, project);
  const file = readRuleText('', 'local', JSON.stringify({ permissions: { allow: texts } }), false);
  const rules = file.entries.filter(isPlaced);
  const findings = findingsIn([...book.files, file], book.place).filter(({ entry }) => entry.file === '');
  const problem = findings.find(({ kind }) => kind === 'invalid' || kind === 'never-matches' || kind === 'secret');
  const isGiven = (need: Need): boolean => rules.some((rule) => meets(rule, need, book.place));

  const matched = new Map<number, Row>();
  for (const row of rules.flatMap((rule) => candidatesFor(store, rule)))
    if ((project === undefined || row.repository === project) && isGiven(row)) matched.set(row.request_id, row);
  const bookOf = rulebooksOf(store);
  const isWhollyCovered = ({ request_id, repository, is_alone }: Row): unknown =>
    is_alone ||
    db
      .all<Need>('SELECT tool, text FROM permission_causes WHERE request_id = ?', request_id)
      .every((need) => need.tool !== null && (isGiven(need) || isMet(need, bookOf(repository))));
  const denied = [...matched.values()].filter(({ is_denied }) => is_denied).sort((a, b) => b.request_id - a.request_id);
  const subjectOf = ({ request_id }: Row): string =>
    db.get<{ subject: string }>('SELECT subject FROM permission_requests WHERE id = ?', request_id)?.subject ?? '';
  // The request at hand is in the record already, and is not an earlier one.
  const isEarlier = ({ request_id }: Row): boolean => !waiting.has(request_id);
  const waiting = new Set(
    db
      .all<{ id: number }>(
        'SELECT id FROM permission_requests INDEXED BY permission_request_open WHERE answer IS NULL AND waited_ms IS NULL',
      )
      .map(({ id }) => id),
  );
  return {
    covered: [...matched.values()].filter(isEarlier).filter(isWhollyCovered).length,
    denied: denied.length,
    deniedExamples: [...new Set(denied.slice(0, MAX_DENIED_EXAMPLES).map(subjectOf))],
    problem: texts.some((text) => text.includes(MASK)) ? HAS_MASK : problem?.message,
    warning: findings.find(({ kind }) => kind === 'too-wide' || kind === 'shadowed')?.message,
    meetsNeeds: needs.every(isGiven),
    parsed: rules.map(({ rule }) => ({ toolName: rule.tool, ruleContent: rule.content })),
  };
}
