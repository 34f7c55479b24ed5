import type { RuleEntry } from '../../agents/claude/rules/types';
import type { Engine } from '../../core/engine';
import type { Database } from '../../store/database';
import { digestOf } from './rulebook';

/** The view shows no finer time than this. */
const PRECISION_MS = 60_000;

const notedAt = new WeakMap<RuleEntry, number>();

export function noteUses(engine: Engine, rules: RuleEntry[], at: number): void {
  const due = rules.filter((rule) => at - (notedAt.get(rule) ?? 0) >= PRECISION_MS);
  if (due.length === 0) return;
  for (const rule of due) notedAt.set(rule, at);
  engine.writes.add(() => {
    for (const rule of due)
      engine.store.db.run('INSERT OR REPLACE INTO permission_rule_uses VALUES (?, ?)', digestOf(rule), at);
    engine.changed('permissions');
  });
}

export function lastUses(db: Database): Map<string, number> {
  const rows = db.all<{ digest: string; at: number }>('SELECT digest, at FROM permission_rule_uses');
  return new Map(rows.map(({ digest, at }) => [digest, at]));
}
