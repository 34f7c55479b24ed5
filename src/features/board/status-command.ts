import { existsSync } from 'node:fs';
import { withEngine } from '../../core/cli/with-engine';
import type { Engine } from '../../core/engine';
import { latestNotice } from '../../core/session-notices';
import { formatDuration } from '../../lib/text/duration';
import { oneLine } from '../../lib/text/excerpt';
import { revealHidden } from '../../lib/text/hidden-characters';
import { databaseFile } from '../../store/database-file';
import { projectLabel } from '../../store/project';
import { cutOffMessage, listLiveSessions } from '../sessions';
import { byUrgency, type Session } from '../sessions/types';
import { lastMessageOf, rowOf } from './rows';

/** One that has had no prompt, or was interrupted, has nothing left to do either. */
const stateOf = ({ status }: Session): string => (status === 'ready' ? 'done' : status);

function jsonOf(engine: Engine, session: Session): object {
  const { id, agent, name, project, branch, changedAt, prompt, isCutOff } = session;
  const lastMessage = isCutOff
    ? cutOffMessage(session).en
    : lastMessageOf(engine, session) || latestNotice(engine.store.db, id, ['finished', 'reply'])?.body;
  const since = new Date(changedAt).toISOString();
  const state = stateOf(session);
  return { id, agent, name, project, branch, state, since, prompt: prompt || null, lastMessage: lastMessage || null };
}

function cellsOf(engine: Engine, session: Session): string[] {
  const { name, project, repository, branch, changedAt, prompt, isCutOff, resumeCommand } = session;
  const { request, doing, question, lastMessage } = rowOf(engine, session);
  const now = request?.summary || (doing && `${doing.tool} ${doing.subject}`) || question || lastMessage || prompt;
  return [
    stateOf(session),
    formatDuration(Math.max(1000, Date.now() - changedAt), 'en'),
    oneLine(name, 40),
    `${projectLabel(project, repository)}${branch ? ` (${branch})` : ''}`,
    (isCutOff && resumeCommand) || oneLine(now, 80),
  ].map((cell) => revealHidden(cell.replace(/[\n\t]/g, ' ')));
}

function tableOf(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((cells) => cells[column]?.length ?? 0));
  const lineOf = (cells: string[]): string => cells.map((cell, column) => cell.padEnd(widthOf(column))).join('  ');
  return rows.map((cells) => lineOf(cells).trimEnd()).join('\n');
}

export function printStatus({ json }: { json?: boolean }): Promise<void> {
  return withEngine((engine) => {
    // A status bar that asks every second must not make a data folder.
    const hasData = existsSync(databaseFile(engine.store.locations.data));
    const sessions = hasData ? listLiveSessions(engine).sort(byUrgency) : [];
    if (json) console.log(JSON.stringify({ sessions: sessions.map((session) => jsonOf(engine, session)) }));
    else console.log(tableOf(sessions.map((session) => cellsOf(engine, session))) || 'No live sessions.');
  });
}
