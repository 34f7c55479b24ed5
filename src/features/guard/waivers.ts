// "Don't ask about this again in this session". Waivers are stored, so that they outlast a change of engine.
import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import type { StopReason } from '../../core/reply';
import { readState, writeState } from '../../store/state';
import type { Verdict } from './types';

const PREFIX = 'guard:waived:';

type Waived = Pick<StopReason, 'ruleId' | 'subject' | 'changesFiles' | 'atStake'>;

/**
 * What a waiver covers: the rule, its subject, and each thing that would be lost. A command means something else in
 * another folder, and reading a file is not changing it. Hashed, because a subject may hold a secret.
 */
function marksOf({ ruleId, subject = '', changesFiles = false, atStake = [''] }: Waived, cwd: string): string[] {
  const what = [ruleId, subject, changesFiles, isAbsolute(subject) && !/\s/.test(subject) ? '' : cwd];
  return atStake.map((name) =>
    createHash('sha256')
      .update(JSON.stringify([...what, name]))
      .digest('base64url'),
  );
}

const readMarks = ({ store }: Engine, sessionId: string): string[] =>
  readState<string[]>(store.db, PREFIX + sessionId) ?? [];

export function waive({ sessionId, cwd }: Delivery, engine: Engine, reasons: StopReason[]): void {
  engine.writes.add(() => {
    const { db } = engine.store;
    db.run('DELETE FROM state WHERE key IN (SELECT ? || id FROM sessions WHERE ended_at IS NOT NULL)', PREFIX);
    const marks = [...readMarks(engine, sessionId), ...reasons.flatMap((reason) => marksOf(reason, cwd))];
    writeState(db, PREFIX + sessionId, [...new Set(marks)]);
  });
}

export function endWaivers({ sessionId }: Delivery, engine: Engine): void {
  engine.writes.add(() => writeState(engine.store.db, PREFIX + sessionId, undefined));
}

/** Only an ask can be waived. If the waivers cannot be read, the verdict stands. */
export function withoutWaived(verdict: Verdict, { sessionId, cwd }: Delivery, engine: Engine): Verdict {
  if (verdict.decision !== 'ask') return verdict;
  try {
    const waived = new Set(readMarks(engine, sessionId));
    const findings = verdict.findings.filter(
      (finding) => !marksOf({ ...finding, ruleId: finding.rule }, cwd).every((mark) => waived.has(mark)),
    );
    return { ...verdict, decision: findings.length > 0 ? 'ask' : null, findings };
  } catch {
    return verdict;
  }
}
