import { ask, confirm } from '../../../core/cli/prompt';
import { withEngineChanging } from '../../../core/cli/with-engine';
import type { Engine } from '../../../core/engine';
import { isWithin } from '../../../lib/system/folders';
import { oneLine } from '../../../lib/text/excerpt';
import { groupBy } from '../../../lib/text/group-by';
import { revealHidden } from '../../../lib/text/hidden-characters';
import { runBackupJob } from '../client';
import { realPath } from '../paths';
import { turnsWithPrompts } from '../prompts';
import { announced } from '../restored-files';
import { isChosenByDefault, type PlanItem, type Scope, type Turn } from '../types';
import { branchText, DOUBTS, EFFECTS, OBSTACLES, PARTLY_CLEANED } from '../wording';
import { droppedLine } from './dropped';
import { counted, printResult, shownPath, shownTime } from './output';

/** Sessions this close to the newest one could each be the one that is meant. */
const RECENT_MS = 24 * 3_600_000;
const PATHS_NAMED = 8;
const TURNS_SEARCHED = 10_000;

interface Options {
  session?: string;
  lastPrompt?: boolean;
  restore?: number;
  yes?: boolean;
  branch?: boolean;
}

function sessionsMeant(turns: Turn[], session: string | undefined): Turn[][] {
  if (session !== undefined) {
    const exact = turns.filter((turn) => turn.sessionId === session);
    return [
      ...groupBy(
        exact.length > 0 ? exact : turns.filter((turn) => turn.sessionId.startsWith(session)),
        (turn) => turn.sessionId,
      ).values(),
    ];
  }
  const here = realPath(process.cwd());
  const nearest = turns
    .map((turn) => turn.project)
    .filter((root) => isWithin(here, root))
    .sort()
    .at(-1);
  const local = turns.filter((turn) => turn.project === nearest);
  const newest = Math.max(...local.map((turn) => turn.at));
  return [...groupBy(local, (turn) => turn.sessionId).values()].filter((own) =>
    own.some((turn) => turn.at > newest - RECENT_MS),
  );
}

async function chooseScope(engine: Engine, { session, lastPrompt, restore }: Options, canAsk: boolean): Promise<Scope> {
  if (restore !== undefined) {
    if (!(await runBackupJob(engine, 'isRestore', restore))) throw new Error(`There is no restore ${restore}.`);
    return { kind: 'call', callId: restore };
  }
  if (session === '') throw new Error('--session needs an id.');
  await runBackupJob(engine, 'closeAbandoned');
  const turns = (await turnsWithPrompts(engine, { limit: TURNS_SEARCHED })).filter((turn) => turn.sessionId !== '');
  const sessions = sessionsMeant(turns, session);
  if (sessions.length === 0) {
    throw new Error(
      session === undefined
        ? 'No session has saved changes in this folder.'
        : `No session ${session} has saved changes.`,
    );
  }
  let chosen = sessions[0];
  if (sessions.length > 1) {
    for (const [at, own] of sessions.entries()) {
      const [last, first] = [own[0], own.at(-1)] as [Turn, Turn];
      console.log(revealHidden(`${at + 1}. ${last.sessionId}  ${shownTime(last.at)}  ${oneLine(first.prompt, 60)}`));
    }
    chosen = canAsk ? sessions[Number(await ask('Which session? ')) - 1] : undefined;
  }
  const last = chosen?.[0];
  if (!last) throw new Error('Several sessions fit. Choose one with --session ID.');
  if (lastPrompt && !last.isLatest) throw new Error(`The last prompt of session ${last.sessionId} changed no files.`);
  console.log(revealHidden(`Session ${last.sessionId}, last changed files at ${shownTime(last.at)}:`));
  return lastPrompt ? { kind: 'turn', turnId: last.id } : { kind: 'session', sessionId: last.sessionId };
}

const someOf = (paths: string[]): string =>
  paths.slice(0, PATHS_NAMED).map(shownPath).join(', ') +
  (paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : '');

function lineOf({ effect, path, type, doubt, isConflict, obstacle, movesTo, carries }: PlanItem): string {
  const notes = [
    movesTo && `to ${shownPath(movesTo)}`,
    carries && `with ${someOf(carries)}`,
    obstacle && `cannot: ${OBSTACLES[obstacle].en}`,
    doubt && `uncertain: ${DOUBTS[doubt].en}`,
    isConflict && !obstacle && 'conflict: it was changed again since, and both cannot be kept',
  ];
  const name = shownPath(path) + (type === 'folder' ? '/' : '');
  return [`  ${EFFECTS[effect].en.padEnd(10)}`, name, ...notes.flatMap((note) => (note ? `(${note})` : []))].join(' ');
}

async function run(engine: Engine, options: Options, canAsk: boolean): Promise<void> {
  const scope = await chooseScope(engine, options, canAsk);
  const { items, stays, branches, dropped, isPartlyCleaned } = await runBackupJob(engine, 'preview', scope);
  const certainFirst = [...items].sort((a, b) => Number(a.doubt !== null) - Number(b.doubt !== null));
  if (items.length > 0) console.log(certainFirst.map(lineOf).join('\n'));
  if (stays.length > 0) console.log(`Left in place: ${someOf(stays)}`);
  for (const each of dropped) console.log(`${droppedLine(each)}. To bring it back: hooktray recover ${each.id}`);
  for (const offer of options.branch || canAsk ? [] : branches)
    console.log(revealHidden(`With --branch: ${branchText(offer).en}.`));
  if (isPartlyCleaned) console.error(`Warning: ${PARTLY_CLEANED.en}`);
  if (options.branch && branches.length === 0)
    console.error('No branch is moved: there are no such commits, or they are pushed, or something follows them.');
  if (items.length + branches.length === 0) return console.log('There is nothing left to undo.');
  if (!options.yes && !canAsk) throw new Error('Nothing was changed. Add --yes to go ahead.');

  const chosen = items.filter(isChosenByDefault);
  for (const item of items.filter((each) => !isChosenByDefault(each) && !each.obstacle)) {
    const name = shownPath(item.path);
    const question = item.isConflict
      ? `Undo ${name} and drop its later edits?`
      : `Undo the uncertain change to ${name} too?`;
    if (canAsk && (await confirm(question))) chosen.push(item);
  }
  const keys = chosen.map((item) => item.key);
  for (const offer of branches)
    if (options.branch || (canAsk && (await confirm(`${revealHidden(branchText(offer).en)}?`)))) keys.push(offer.key);
  if (canAsk && (keys.length === 0 || !(await confirm(`Undo ${counted(keys.length, 'change')}?`))))
    return console.log('Nothing was changed.');
  printResult(await announced(engine, runBackupJob(engine, 'undo', scope, keys)));
  const skipped = items.filter((item) => (canAsk ? item.obstacle : !isChosenByDefault(item)));
  if (skipped.length > 0)
    throw new Error(
      `Skipped ${counted(skipped.length, 'change')}, marked above.${canAsk ? '' : ' Run it without --yes to choose.'}`,
    );
}

export function undo(options: Options): Promise<void> {
  return withEngineChanging((engine) => run(engine, options, Boolean(process.stdin.isTTY) && !options.yes));
}
