import { type ClientEnvironment, RELAYED_VARIABLES } from '../../agents/claude/environment';
import type { Engine } from '../../core/engine';
import { loginEnvironment } from '../../lib/system/login-environment';
import type { Project } from '../../store/project';
import { readState, writeState } from '../../store/state';

const LATEST = 'client-environment';

/** A tray app starts with a bare PATH, so what it shows of a project rests on what the client last had. */
export function rememberClientEnvironment({ store: { db } }: Engine, project: Project, env: ClientEnvironment): void {
  db.transaction(() => {
    for (const key of [LATEST, `${LATEST}:${project.root}`]) writeState(db, key, env);
  });
}

const relayedOf = (env: NodeJS.ProcessEnv): ClientEnvironment =>
  Object.fromEntries(RELAYED_VARIABLES.map((name) => [name, env[name]]));

/** For a command in a terminal, where a client would get the same. */
export const ownEnvironment = (): ClientEnvironment => relayedOf(process.env);

export async function lastClientEnvironment({ store: { db } }: Engine, project: Project): Promise<ClientEnvironment> {
  const seen = readState<ClientEnvironment>(db, `${LATEST}:${project.root}`) ?? readState(db, LATEST);
  return seen ?? relayedOf({ ...process.env, ...(await loginEnvironment()) });
}
