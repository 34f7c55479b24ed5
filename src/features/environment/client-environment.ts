import type { Engine } from '../../core/engine';
import { loginEnvironment } from '../../lib/system/login-environment';
import type { ShellVariables } from '../../lib/system/variables';
import { pickVariables, SHELL_VARIABLES } from '../../lib/system/variables';
import type { Project } from '../../store/project';
import { readState, writeState } from '../../store/state';

const LATEST = 'client-environment';

/** A tray app starts with a bare PATH, so what it shows of a project rests on what the client last had. */
export function rememberClientEnvironment({ store, writes }: Engine, project: Project, env: ShellVariables): void {
  writes.add(() => {
    for (const key of [LATEST, `${LATEST}:${project.root}`]) writeState(store.db, key, env);
  });
}

/** For a command in a terminal, where a client would get the same. */
export const ownEnvironment = (): ShellVariables => pickVariables(process.env, SHELL_VARIABLES);

export async function lastClientEnvironment({ store: { db } }: Engine, project: Project): Promise<ShellVariables> {
  const seen = readState<ShellVariables>(db, `${LATEST}:${project.root}`) ?? readState(db, LATEST);
  return seen ?? pickVariables({ ...process.env, ...(await loginEnvironment()) }, SHELL_VARIABLES);
}
