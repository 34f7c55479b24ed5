import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../../lib/system/processes';
import { readEnd } from '../../lib/system/read-end';
import { stringAt } from '../../lib/text/json-value';
import { namesIn } from '../../store/project-files';
import { peekSettings } from './managed-settings';

const TAIL_BYTES = 256 * 1024;
/** The client shortens a longer folder name in a way of its own. */
const MAX_PLAIN_NAME = 200;

export interface LiveClient {
  pid: number;
  sessionId: string;
  folder: string;
}

/** From the client's `sessions/PID.json`, which it writes whether or not hooks run. */
export function liveClients(claude: string): LiveClient[] {
  return namesIn(join(claude, 'sessions')).flatMap((name) => {
    const pid = Number(/^([1-9]\d{0,8})\.json$/.exec(name)?.[1]);
    const file = pid && isRunning(pid) ? peekSettings(join(claude, 'sessions', name)) : {};
    const [sessionId, folder] = [stringAt(file, 'sessionId'), stringAt(file, 'cwd')];
    return sessionId && folder && /^[\w-]+$/.test(sessionId) ? [{ pid, sessionId, folder }] : [];
  });
}

/** When the model last answered in that session, oldest first. */
export function answerTimes(claude: string, { sessionId, folder }: LiveClient): number[] {
  const [projects, name] = [join(claude, 'projects'), folder.replace(/[^a-zA-Z0-9]/g, '-')];
  const transcript = (name.length > MAX_PLAIN_NAME ? namesIn(projects) : [name])
    .map((each) => join(projects, each, `${sessionId}.jsonl`))
    .find((path) => existsSync(path));
  const lines = (transcript ? readEnd(transcript, TAIL_BYTES)?.toString() : undefined)?.split('\n') ?? [];
  // Inside a message's text the quotes are escaped, so only the line's own fields match.
  return lines
    .filter((line) => line.includes('"type":"assistant"'))
    .map((line) => Date.parse([...line.matchAll(/"timestamp":"([^"]+)"/g)].at(-1)?.[1] ?? ''));
}

/** The project's file that switches every hook off for a session in this folder, if there is one. */
export const disablingFile = (folder: string): string | undefined =>
  ['settings.json', 'settings.local.json']
    .map((name) => join(folder, '.claude', name))
    .find((path) => peekSettings(path).disableAllHooks === true);
