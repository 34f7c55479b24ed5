import { randomUUID } from 'node:crypto';
import { TimeSlice } from '../../../lib/async/time-slice';
import type { Localized } from '../../../lib/text/localized';
import { Problem, textOf } from '../../../lib/text/problem';
import type { Database } from '../../../store/database';
import { observePaths } from '../capture/targets';
import { addCompanions, mainFileOf } from '../databases';
import { addCall, type CallIdentity, closeCall, isAbandoned, keepOpen, type OpenCall, openCalls } from '../store/calls';
import {
  addChange,
  afterOf,
  beforeOf,
  type ChangeRow,
  changesOfCall,
  removeChange,
  type Transition,
} from '../store/changes';
import { contentInfo, loadContent, type Packed, pack, saveContent } from '../store/contents';
import type { Vault } from '../store/vault';
import type { InterruptedRestore, RestoreResult } from '../types';
import { OBSTACLES } from '../wording';
import { carry } from './carry';
import type { Step, Write } from './step';
import { removeDrafts, writeFiles } from './write-files';

const forwards = (row: ChangeRow): Transition => ({ path: row.path, before: beforeOf(row), after: afterOf(row) });
const backwards = (row: ChangeRow): Transition => ({ path: row.path, before: afterOf(row), after: beforeOf(row) });

/** Undoing a restore brings back the changes that it had undone, and so on down. */
function markUndoneBy(db: Database, id: number, isUndone: boolean): void {
  const marked = db.all<{ id: number }>(
    'UPDATE changes SET is_undone = ? WHERE undone_by = ? RETURNING id',
    Number(isUndone),
    id,
  );
  for (const change of marked) markUndoneBy(db, change.id, !isUndone);
}

/** Carries out a journalled restore, from wherever it had got to, and closes it. */
async function run(vault: Vault, call: OpenCall, direction: 'finish' | 'roll-back'): Promise<RestoreResult> {
  const { db } = vault;
  try {
    const rows = changesOfCall(db, call.id).filter((row) => !row.is_companion);
    const carries = (call.carries ?? []).map(({ from, to }) =>
      direction === 'finish' ? { from, to } : { from: to, to: from },
    );
    const uncarried = await carry(vault, carries);
    const failures = await writeFiles(db, rows.map(direction === 'finish' ? forwards : backwards), call.id);
    // Half a database is worse than either whole.
    const broken = new Set([...failures.keys()].map(mainFileOf));
    const [spoilt, whole] = [true, false].map((wanted) =>
      rows.filter((row) => broken.has(mainFileOf(row.path)) === wanted),
    ) as [ChangeRow[], ChangeRow[]];
    const stuck = direction === 'finish' ? await writeFiles(db, spoilt.map(backwards), call.id) : failures;
    await observePaths(vault, call.named, { unlock: true });
    const done = direction === 'finish' ? whole : [];
    db.transaction(() => {
      // A path in neither state keeps its row, since that holds what was there before.
      const kept = new Set([...done.map((row) => row.path), ...stuck.keys()]);
      for (const row of rows) if (!kept.has(row.path)) removeChange(db, row.id);
      for (const row of done) markUndoneBy(db, row.id, true);
      closeCall(db, call);
    });
    const failed = [...uncarried, ...failures].map(([path, reason]) => ({ path, reason }));
    const removed = whole
      .filter((row) => (direction === 'finish' ? row.after_mode : row.before_mode) === 0)
      .map((row) => row.path);
    return { callId: done.length > 0 ? call.id : null, restored: whole.map((row) => row.path), removed, failed };
  } catch (error) {
    unfinished.add(call.id);
    const { en, zh } = textOf(error);
    throw new Problem(
      `The restore was cut short (${en}), and files may have changed. Nothing is lost: run "hooktray restore --finish" or "--roll-back".`,
      `恢复被中断（${zh}），部分文件可能已更改。没有内容丢失：请运行“hooktray restore --finish”或“--roll-back”。`,
    );
  }
}

/** Restores of this process that stopped on an error, such as a full disk. */
const unfinished = new Set<number>();

export function interruptedRestores(db: Database): InterruptedRestore[] {
  return openCalls(db)
    .filter((call) => call.kind === 'restore' && (unfinished.has(call.id) || isAbandoned(call)))
    .map(({ id, openedAt, root, named }) => ({ callId: id, at: openedAt, project: root, files: named.length }));
}

export function recoverRestore(
  vault: Vault,
  callId: number,
  direction: 'finish' | 'roll-back',
): Promise<RestoreResult> {
  const { db } = vault;
  const call = db.transaction(() => {
    const found = openCalls(db).find(({ id }) => id === callId);
    if (!found || !interruptedRestores(db).some((each) => each.callId === callId)) {
      throw new Problem('That restore is no longer waiting.', '该恢复已不在等待处理。');
    }
    keepOpen(db, { ...found, pid: process.pid, openedAt: Date.now() });
    return found;
  });
  unfinished.delete(callId);
  removeDrafts(call.named, callId);
  return run(vault, call, direction);
}

function problemWith(db: Database, { item, writes }: Step): Localized | undefined {
  if (item.obstacle) return OBSTACLES[item.obstacle];
  try {
    // What is replaced is checked too: a restore that could not be undone would lose it.
    for (const { before, after } of writes)
      for (const { content } of [before, after]) if (content !== null) loadContent(db, content);
  } catch (error) {
    return textOf(error);
  }
}

/** `tool` says what kind of restore it is. See `RESTORES`. */
export const restoreIdentity = (root: string, tool: string): CallIdentity => ({
  sessionId: '',
  promptId: randomUUID(),
  useId: '',
  tool,
  summary: '',
  kind: 'restore',
  root,
});

/** Both versions of every path are safely in the store, and listed as one call, before the first file is touched. */
export async function applySteps(vault: Vault, steps: Step[], root: string, tool = 'Restore'): Promise<RestoreResult> {
  const { db } = vault;
  const failed: RestoreResult['failed'] = [];
  const ready: Step[] = [];
  const merged = new Map<Write, Packed>();
  const slice = new TimeSlice();
  for (const step of steps) {
    const reason = problemWith(db, step);
    if (reason) failed.push({ path: step.item.path, reason });
    else ready.push(step);
    for (const write of step.writes) if (write.after.bytes) merged.set(write, await pack(db, write.after.bytes));
    if (slice.isUsedUp) await slice.pause();
  }
  if (ready.length === 0) return { callId: null, restored: [], removed: [], failed };

  const identity = restoreIdentity(root, tool);
  const call = db.transaction(() => {
    const id = addCall(db, identity, null);
    for (const { writes, undoes } of ready) {
      const ids = writes.map((write) => {
        const packed = merged.get(write);
        const after = packed ? { mode: write.after.mode, content: saveContent(db, packed) } : write.after;
        if ([write.before, after].some(({ content }) => content !== null && !contentInfo(db, content))) {
          throw new Problem('Old backups were being cleaned away just now. Try again.', '刚才正在清理旧备份，请重试。');
        }
        return addChange(db, id, { ...write, after }, null);
      });
      for (const undone of undoes) db.run('UPDATE changes SET undone_by = ? WHERE id = ?', ids[0] as number, undone);
    }
    addCompanions(db, id);
    const named = ready.flatMap((step) => step.writes.map((write) => write.path));
    const open: OpenCall = {
      ...identity,
      id,
      agentId: '',
      pid: process.pid,
      isWide: false,
      named,
      carries: ready.flatMap((step) => step.carries ?? []),
      owned: [],
      guessed: [],
      openedAt: Date.now(),
    };
    keepOpen(db, open);
    return open;
  });
  const result = await run(vault, call, 'finish');
  return { ...result, failed: [...failed, ...result.failed] };
}
