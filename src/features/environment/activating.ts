import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import { postNotice } from '../../core/notices';
import { combine, describeSource, evaluateSources } from './activation';
import { claim, writeBlock } from './env-file';
import { recordActivation, sessionActivations } from './history';
import { environmentFolder, surroundingsOf } from './project-tools';
import { exportLines, undoLines } from './script';
import type { EnvironmentSettings } from './settings';
import { type LocatedSource, locateSources } from './sources';
import type { DetectedSource } from './types';
import { projectVariables } from './variables';

const CD = 'cd';

function tellProblems({ event, payload, project, reply }: Delivery, engine: Engine, sources: LocatedSource[]): void {
  for (const problem of sources.flatMap(({ layer }) => layer.problem ?? [])) {
    postNotice(engine, {
      key: `environment:${project.root}:${problem.en}`,
      kind: 'problem',
      title: problem,
      project: project.root,
      link: { view: 'projects', params: { project: project.root, tab: 'environment' } },
    });
    if (payload.source !== 'compact') reply.notes.push(`Hooktray: ${problem.en}`);
    if (event !== 'SessionStart') continue;
    reply.context.push(`The project's environment is not fully active. The user has been told: ${problem.en}`);
  }
}

/** Works out a folder's activation, records it, and gives its lines. */
async function activate(
  delivery: Delivery,
  engine: Engine,
  place: { cause: string; folder: string; envFile: string },
  located: LocatedSource[],
): Promise<string[]> {
  const { project, payload, env } = delivery;
  const { db } = engine.store;
  const at = Date.now();
  const around = surroundingsOf(engine, project, env);
  const sources = await evaluateSources(located, around);
  const changes = combine(sources, projectVariables(db, project.repository), around);
  const { variables, ...path } = changes;
  recordActivation(db, project.root, payload.session_id, {
    ...place,
    at,
    durationMs: Date.now() - at,
    sources: sources.map(describeSource),
    footprint: { ...path, names: Object.keys(variables) },
  });
  tellProblems(delivery, engine, sources);
  engine.changed('projects');
  return exportLines(changes);
}

export async function activateSession(
  delivery: Delivery,
  engine: Engine,
  envFile: string,
  { off }: EnvironmentSettings,
): Promise<void> {
  const { project, payload, env, cwd } = delivery;
  const cause = payload.source ?? 'startup';
  const earlier = sessionActivations(engine.store.db, payload.session_id);
  // Compacting leaves the session wherever it has gone, and the lines for that place are in a file of their own.
  const staysPut = cause === 'compact';
  const moved = earlier.find((activation) => activation.cause === CD);
  if (moved && !staysPut) writeBlock(moved.envFile, []);
  const start =
    (staysPut && (earlier.find((activation) => activation.cause !== CD)?.folder ?? env.CLAUDE_PROJECT_DIR)) || cwd;
  const folder = environmentFolder(engine, project, start) ?? project.root;
  const located = locateSources(folder, surroundingsOf(engine, project, env), off);
  writeBlock(envFile, await activate(delivery, engine, { cause, folder, envFile }, located));
}

const signature = (sources: readonly DetectedSource[]): string =>
  JSON.stringify(sources.map(({ id, because }) => [id, because]));

/** Outside the project nothing is written: the client goes back to where the session started, and does not say so. */
export async function followSession(
  delivery: Delivery,
  engine: Engine,
  envFile: string,
  { off }: EnvironmentSettings,
): Promise<void> {
  const { id, project, payload, env, cwd } = delivery;
  const folder = environmentFolder(engine, project, payload.new_cwd ?? cwd);
  if (!folder) return writeBlock(envFile, []);
  const around = surroundingsOf(engine, project, env);
  const located = locateSources(folder, around, off);
  const start = sessionActivations(engine.store.db, payload.session_id).find(({ cause }) => cause !== CD);
  if (start && signature(start.sources) === signature(located)) return writeBlock(envFile, []);
  const isStillThere = claim(envFile, id);
  const lines = await activate(delivery, engine, { cause: CD, folder, envFile }, located);
  if (isStillThere()) writeBlock(envFile, [...(start ? undoLines(start.footprint, around.env) : []), ...lines]);
}
