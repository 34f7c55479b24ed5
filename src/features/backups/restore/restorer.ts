import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { createQueue } from '../../../lib/async/queue';
import { isWithin } from '../../../lib/system/folders';
import { groupBy } from '../../../lib/text/group-by';
import { expandHome } from '../../../lib/text/home-path';
import { localized } from '../../../lib/text/localized';
import { Problem } from '../../../lib/text/problem';
import type { Database } from '../../../store/database';
import { findProject } from '../../../store/projects';
import type { Capture } from '../capture/capture';
import { addCompanions } from '../databases';
import { headOf } from '../git/tracked';
import { olderFolder, readOlderBackup } from '../older-backups';
import { realLocation, realPath, statOf } from '../paths';
import { sideOf } from '../sides';
import { openCalls } from '../store/calls';
import { type ChangeRow, changesOfCall, readChange } from '../store/changes';
import type { Vault } from '../store/vault';
import type { Comparison, Plan, RestoreResult, Scope } from '../types';
import { applySteps, interruptedRestores } from './journal';
import { checkSteps, planRestore, planUndo, planWrites, type Replacement, type Step } from './plan';

interface ScopedCall {
  id: number;
  head: string | null;
  project: string;
}

function callsIn(db: Database, scope: Scope): ScopedCall[] {
  const [column, value] =
    scope.kind === 'call'
      ? ['calls.id', scope.callId]
      : scope.kind === 'turn'
        ? ['turn_id', scope.turnId]
        : ['session_id', scope.sessionId];
  return db.all<ScopedCall>(
    `SELECT calls.id, head, root AS project FROM calls JOIN turns ON turns.id = turn_id WHERE ${column} = ? ORDER BY calls.id`,
    value as string | number,
  );
}

/** Undoes and restores, one at a time. */
export class Restorer {
  private readonly inOrder = createQueue();

  constructor(
    private readonly vault: Vault,
    private readonly capture: Capture,
  ) {}

  async preview(scope: Scope): Promise<Plan> {
    const { steps, calls } = await this.plan(scope);
    let hasHeadMoved = false;
    for (const [project, own] of groupBy(calls, (call) => call.project)) {
      const head = await headOf(this.vault, project);
      hasHeadMoved ||= own.some((call) => call.head !== head);
    }
    return {
      items: steps.map((step) => step.item),
      project: calls[0]?.project ?? '',
      hasHeadMoved: hasHeadMoved && steps.length > 0,
    };
  }

  /** What choosing one item of a preview would do to its file. */
  async previewItem(scope: Scope, key: string): Promise<Comparison> {
    const { steps } = await this.plan(scope, key.slice(key.indexOf(':') + 1));
    const write = steps.find((step) => step.item.key === key)?.writes[0];
    if (!write) throw new Problem(CHANGED.en, CHANGED.zh);
    return { before: sideOf(this.vault.db, write.before), after: sideOf(this.vault.db, write.after) };
  }

  undo(scope: Scope, keys: string[]): Promise<RestoreResult> {
    return this.exclusively(async () => {
      const { steps, calls } = await this.plan(scope);
      const wanted = new Set(keys);
      // Of a path's two items the later one undoes more, and wins.
      const chosen = new Map(steps.filter(({ item }) => wanted.has(item.key)).map((step) => [step.item.path, step]));
      const paths = new Set(steps.map(({ item }) => item.path));
      const stale = keys
        .map((key) => key.slice(key.indexOf(':') + 1))
        .filter((path) => paths.has(path) && !chosen.has(path));
      const result = await applySteps(
        this.vault,
        checkSteps(this.vault, [...chosen.values()]),
        calls[0]?.project ?? '',
      );
      return { ...result, failed: [...stale.map((path) => ({ path, reason: CHANGED })), ...result.failed] };
    });
  }

  /** Puts back the version from just before a change. */
  restore(id: number, destination?: string): Promise<RestoreResult> {
    return this.exclusively(async () => {
      const { db } = this.vault;
      const change = readChange(db, id);
      if (destination !== undefined && change.before_mode === 0) {
        throw new Problem(
          'The file was created then, so there is no earlier version.',
          '该文件是当时新建的，没有更早的版本。',
        );
      }
      await this.catchUp([change.call_id]);
      const rows = changesOfCall(db, change.call_id).filter((row) => row.path !== change.path || row.id >= id);
      const place = destination === undefined ? undefined : this.placeFor(destination, basename(change.path));
      const steps = await planRestore(this.vault, change.path, rows, place);
      return applySteps(this.vault, steps, callsIn(db, { kind: 'call', callId: change.call_id })[0]?.project ?? '');
    });
  }

  restoreOlder(id: string, destination: string): Promise<RestoreResult> {
    return this.exclusively(async () => {
      const { locations } = this.vault;
      const { name, mode, bytes } = readOlderBackup(locations, id, this.vault.settings);
      const place = this.placeFor(destination, name);
      return applySteps(
        this.vault,
        await planWrites(this.vault, [{ path: place, after: { mode, content: null, bytes } }]),
        findProject(dirname(place), locations.home).root,
      );
    });
  }

  /** Puts any bytes or stored versions at paths, as one restore that can be taken back like every other. */
  write(replacements: Replacement[], project: string): Promise<RestoreResult> {
    return this.exclusively(async () => applySteps(this.vault, await planWrites(this.vault, replacements), project));
  }

  private placeFor(destination: string, name: string): string {
    const { locations } = this.vault;
    const given = expandHome(destination, locations.home);
    if (!isAbsolute(given)) throw new Problem('Give the whole path, from / or ~.', '请提供以 / 或 ~ 开头的完整路径。');
    const folder = realPath(resolve(given));
    const isFolder = given.endsWith('/') || given.endsWith(sep) || statOf(folder)?.isDirectory();
    const place = isFolder ? join(folder, name) : realLocation(resolve(given));
    if (isWithin(place, realPath(olderFolder(locations)))) {
      throw new Problem(
        'Claude Code keeps its own files in that folder. Choose another.',
        'Claude Code 在该文件夹中保存自己的文件，请另选位置。',
      );
    }
    return place;
  }

  private exclusively(work: () => Promise<RestoreResult>): Promise<RestoreResult> {
    return this.inOrder(undefined, () => {
      if (interruptedRestores(this.vault.db).length === 0) return work();
      throw new Problem(
        'An earlier restore was cut short. Finish it or roll it back first: "hooktray restore --finish" or "--roll-back".',
        '上一次恢复被中断。请先完成或回滚它：“hooktray restore --finish”或“--roll-back”。',
      );
    });
  }

  /** Brings the changes of calls that are still open, have just ended or whose client died, up to date. */
  private async catchUp(callIds: number[]): Promise<void> {
    const { db } = this.vault;
    await this.capture.closeAbandoned();
    for (const call of openCalls(db).filter(({ id, kind }) => kind !== 'restore' && callIds.includes(id))) {
      if (await this.capture.observe(call)) await this.capture.sweeper.scanAll(call.root);
      db.transaction(() => addCompanions(db, call.id));
    }
  }

  private async plan(scope: Scope, onlyPath?: string): Promise<{ steps: Step[]; calls: ScopedCall[] }> {
    const { db } = this.vault;
    const calls = callsIn(db, scope);
    await this.catchUp(calls.map((call) => call.id));
    const changes: ChangeRow[] = calls
      .flatMap((call) => changesOfCall(db, call.id))
      .filter((row) => !row.is_undone && row.path.startsWith(onlyPath ?? ''))
      .sort((a, b) => a.id - b.id);
    const active = new Set(changes.map((row) => row.call_id));
    return { steps: await planUndo(this.vault, changes), calls: calls.filter((call) => active.has(call.id)) };
  }
}

const CHANGED = localized('it changed since the preview; look at it again', '它在预览之后已被更改，请重新查看');
