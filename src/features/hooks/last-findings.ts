import { createHash } from 'node:crypto';
import type { Database } from '../../store/database';
import type { Finding } from './doctor/finding';

const digest = (text: string): string => createHash('sha256').update(text).digest('base64url');

/** What the doctor last found in this very text. Its scripts may have changed since, so a fresh check must follow. */
export function lastFindings(db: Database, path: string, text: string): Finding[] {
  const row = db.get<{ findings: string }>(
    'SELECT findings FROM settings_findings WHERE path = ? AND digest = ?',
    path,
    digest(text),
  );
  return row ? JSON.parse(row.findings) : [];
}

export function keepFindings(db: Database, path: string, text: string, findings: Finding[]): void {
  const json = JSON.stringify(findings);
  if (json === JSON.stringify(lastFindings(db, path, text))) return;
  db.run('INSERT OR REPLACE INTO settings_findings VALUES (?, ?, ?)', path, digest(text), json);
}
