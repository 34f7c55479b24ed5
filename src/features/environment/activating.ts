import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { postNotice } from '../../core/notices';
import { combine, describeSource, evaluateSources } from './activation';
import { claim, writeBlock } from './env-file';
import { recordActivation, sessionActivations } from './history';
import { environmentFolder, surroundingsOf } from './in-project';
import { needsPlainLines, plainLines, powerShellAdvice } from './powershell';
import { exportLines, type Footprint, formerValues, undoLines } from './script';
import type { EnvironmentSettings } from './settings';
import { type LocatedSource, locateSources } from './sources';
import type { DetectedSource } from './types';
import { projectVariables } from './variables';

const CD = 'cd';

function tellProblems(delivery: Delivery, engine: Engine, sources: LocatedSource[]): void {
  const { project, reply } = delivery;
  const cause = delivery.kind === 'session-start' ? delivery.cause : CD;
  for (const problem of sources.flatMap(({ layer }) => layer.problem ?? [])) {
    postNotice(engine, {
      key: `environment:${project.root}:${problem.en}`,
      kind: 'problem',
      title: problem,
      project: project.root,
      link: { view: 'projects', params: { project: project.root, tab: 'environment' } },
    });
    if (cause !== 'compact') reply.notes.push(`Hooktray: ${problem.en}`);
    if (cause === CD) continue;
    reply.context.push(`The project's environment is not fully active. The user has been told: ${problem.en}`);
  }
}

/** Works out a folder's activation, records it, and gives its lines. They first undo an `earlier` one. */
async function activate(
  delivery: Delivery,
  engine: Engine,
  place: { cause: string; folder: string; envFile: string },
  located: LocatedSource[],
  earlier?: Footprint,
): Promise<string[]> {
  const { project, sessionId, env } = delivery;
  const { db } = engine.store;
  const at = Date.now();
  const around = surroundingsOf(engine, project, env);
  const sources = await evaluateSources(located, around);
  const changes = combine(sources, projectVariables(db, project.repository), around);
  const { variables, ...path } = changes;
  const run = {
    ...place,
    at,
    durationMs: Date.now() - at,
    sources: sources.map(describeSource),
    footprint: { ...path, names: Object.keys(variables) },
  };
  engine.writes.add(() => recordActivation(engine.store.db, project.root, sessionId, run));
  tellProblems(delivery, engine, sources);
  engine.changed('projects');
  if (needsPlainLines(delivery.client, env.PATH)) {
    const former = earlier && formerValues(earlier, around.env);
    return plainLines({ ...changes, variables: { ...former, ...variables } }, env.PATH);
  }
  if (process.platform === 'win32' && place.cause !== CD) delivery.reply.context.push(...powerShellAdvice(changes));
  return [...(earlier ? undoLines(earlier, around.env) : []), ...exportLines(changes)];
}

export async function activateSession(
  delivery: Delivery<'session-start'>,
  engine: Engine,
  envFile: string,
  { off }: EnvironmentSettings,
): Promise<void> {
  const { project, sessionId, env, cwd, cause, client } = delivery;
  const earlier = sessionActivations(engine.store.db, sessionId);
  // Compacting leaves the session wherever it has gone, and the lines for that place are in a file of their own.
  const staysPut = cause === 'compact';
  const moved = earlier.find((activation) => activation.cause === CD);
  if (moved && !staysPut) writeBlock(moved.envFile, []);
  const start =
    (staysPut && (earlier.find((activation) => activation.cause !== CD)?.folder ?? client.startFolder)) || cwd;
  const folder = environmentFolder(engine, project, start) ?? project.root;
  const located = locateSources(folder, surroundingsOf(engine, project, env), off);
  writeBlock(envFile, await activate(delivery, engine, { cause, folder, envFile }, located));
}

const signature = (sources: readonly DetectedSource[]): string =>
  JSON.stringify(sources.map(({ id, because }) => [id, because]));

/** Outside the project nothing is written: the client goes back to where the session started, and does not say so. */
export async function followIntoFolder(
  delivery: Delivery<'folder-change'>,
  engine: Engine,
  envFile: string,
  { off }: EnvironmentSettings,
): Promise<void> {
  const { id, project, sessionId, env, cwd } = delivery;
  const folder = environmentFolder(engine, project, delivery.folder || cwd);
  if (!folder) return writeBlock(envFile, []);
  const around = surroundingsOf(engine, project, env);
  const located = locateSources(folder, around, off);
  const start = sessionActivations(engine.store.db, sessionId).find(({ cause }) => cause !== CD);
  if (start && signature(start.sources) === signature(located)) return writeBlock(envFile, []);
  const isStillThere = claim(envFile, id);
  const lines = await activate(delivery, engine, { cause: CD, folder, envFile }, located, start?.footprint);
  if (isStillThere()) writeBlock(envFile, lines);
}
