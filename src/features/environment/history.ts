import type { Database } from '../../store/database';
import type { Footprint } from './script';
import type { ActivationRun } from './types';

const RUNS_KEPT = 2_000;

export interface Activation extends ActivationRun {
  envFile: string;
  footprint: Footprint;
}

type Row = { id: number; activation: string };
const parse = ({ activation }: Row): Activation => JSON.parse(activation) as Activation;

export function recordActivation(db: Database, project: string, sessionId: string, activation: Activation): void {
  const { id } = db.run(
    'INSERT INTO activations (project, session_id, activation) VALUES (?, ?, ?)',
    project,
    sessionId,
    JSON.stringify(activation),
  );
  db.run('DELETE FROM activations WHERE id <= ?', id - RUNS_KEPT);
}

/** Newest first. */
export function sessionActivations(db: Database, sessionId: string): Activation[] {
  return db
    .all<Row>('SELECT id, activation FROM activations WHERE session_id = ? ORDER BY id DESC', sessionId)
    .map(parse);
}

export function recentActivations(db: Database, project: string, limit: number): (ActivationRun & { id: number })[] {
  return db
    .all<Row>('SELECT id, activation FROM activations WHERE project = ? ORDER BY id DESC LIMIT ?', project, limit)
    .map((row) => ({ ...parse(row), id: row.id }));
}
