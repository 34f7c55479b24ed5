import { formatDuration } from '../../../lib/text/duration';
import { truncate } from '../../../lib/text/excerpt';
import { revealHidden } from '../../../lib/text/hidden-characters';
import { projectName } from '../../../store/project';
import { localTime } from '../local-time';
import type { LogEntry, LogOutcome } from '../types';

const [RED, GREEN, YELLOW, CYAN, DIM] = [31, 32, 33, 36, 2];
const COLOURS: Record<LogOutcome, number> = {
  succeeded: GREEN,
  failed: RED,
  denied: YELLOW,
  interrupted: YELLOW,
  running: CYAN,
  background: CYAN,
  unknown: DIM,
};
const PROJECT_WIDTH = 16;

export const entryCount = (count: number): string => `${count} ${count === 1 ? 'entry' : 'entries'}`;

/** Always escaped, since a pipe often ends at a terminal too. JSON has the exact text. */
const field = (text: string): string => revealHidden(text).replace(/\r?\n/g, '\\n').replaceAll('\t', '\\t');

const summary = ({ kind, tool, command }: LogEntry): string => field(kind === 'edit' ? `${tool} ${command}` : command);

/** One line of tab-separated fields, for `cut`, `grep` and `wc`. */
export function pipeLine(entry: LogEntry): string {
  const { id, outcome, exitCode, durationMs, sessionId, cwd } = entry;
  const fields = [
    localTime(id),
    outcome,
    exitCode,
    durationMs,
    field(sessionId ?? ''),
    field(cwd ?? ''),
    summary(entry),
  ];
  return `${fields.join('\t')}\n`;
}

export function terminalLine(entry: LogEntry, hasColours: boolean): string {
  const { id, outcome, exitCode, durationMs, project, sessionId } = entry;
  const paint = (code: number, text: string): string => (hasColours ? `\u001b[${code}m${text}\u001b[0m` : text);
  const status = exitCode ? `exit ${exitCode}` : outcome === 'succeeded' ? 'ok' : outcome;
  const duration = durationMs === null ? '' : formatDuration(durationMs, 'en');
  const name = field(truncate(projectName(project ?? ''), PROJECT_WIDTH));
  return `${[
    paint(DIM, localTime(id)),
    paint(COLOURS[outcome], status.padEnd(11)),
    paint(DIM, `${duration.padStart(7)}  ${field(sessionId?.slice(0, 8) ?? '').padEnd(8)}  ${name}`),
    summary(entry),
  ].join('  ')}\n`;
}
