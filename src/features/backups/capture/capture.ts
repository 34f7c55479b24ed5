import { writeDiagnostic } from '../../../store/diagnostics';
import { headOf } from '../git';
import {
  addCall,
  type CallIdentity,
  closeCall,
  isAbandoned,
  keepOpen,
  type OpenCall,
  openCalls,
  stateOf,
} from '../store/calls';
import { entriesBelow } from '../store/entries';
import { epochOf } from '../store/epoch';
import type { Vault } from '../store/vault';
import { type Ending, settle } from './blame';
import { PendingWatch } from './pending';
import { tryStat } from './scan';
import { Sweeper } from './sweeper';
import { type Gap, gapsIn, isLeftOut, observeNamed, resolveTargets, type Target, tooManyGap } from './targets';

export interface CallStart extends CallIdentity, Pick<OpenCall, 'agentId' | 'pid' | 'isKnown' | 'detaches'> {
  targets: Target[];
}

export interface Protection {
  backedUp: 'all' | 'some' | 'none';
  /** Named files that are about to be lost. */
  gaps: Gap[];
}

/** A permission request has no id of its own: it is about its agent's latest call. */
export interface CallReference {
  sessionId: string;
  agentId: string;
  useId?: string;
}

export interface TurnEnd {
  sessionId: string;
  /** Undefined for the whole session, background commands included. */
  agentId?: string;
  cause: 'stop' | 'interrupt' | 'denial';
  /** The client's list of what still runs in the background, as JSON. */
  runningTasks?: string;
}

const isForeground = ({ kind }: OpenCall): boolean => kind !== 'background' && kind !== 'restore';

/**
 * Follows calls from start to end. Everything that a call can reach is recorded just before it opens and again
 * before it closes, so each recorded change happened while exactly the calls that are open now were open.
 */
export class Capture {
  readonly sweeper: Sweeper;
  private readonly pending = new Map<number, PendingWatch>();

  constructor(
    private readonly vault: Vault,
    private readonly isLive: boolean,
  ) {
    const onEvent = (root: string): void => {
      for (const watch of this.pending.values()) if (watch.call.isWide && watch.call.root === root) watch.nudge();
    };
    this.sweeper = new Sweeper(vault, isLive ? onEvent : undefined);
  }

  /** Starting a call that is open already starts it afresh: it has not run yet, so nothing so far is its doing. */
  async begin({ targets, ...start }: CallStart): Promise<Protection> {
    const { db } = this.vault;
    for (const other of openCalls(db).filter((call) => call.sessionId === start.sessionId && isForeground(call))) {
      if (other.useId === start.useId) await this.close(other, { how: 'never-ran' });
      else if (other.agentId === start.agentId) await this.close(other, { how: 'unreported', at: Date.now() });
    }
    await this.closeAbandoned();

    const epoch = epochOf(db);
    const status = start.kind === 'edit' ? undefined : await this.sweeper.sweep(start.root);
    const reach = { ...start, isWide: status === 'ready' };
    const resolved = await resolveTargets(this.vault, reach, targets);
    const tooMany = await observeNamed(
      this.vault,
      reach,
      resolved.named.map(({ path }) => path),
    );
    const observed = resolved.named.filter(({ path }) => !tooMany.includes(path));
    const named = observed.filter(({ isGuess }) => !isGuess);
    const guessed = observed.filter(({ isGuess }) => isGuess).map(({ path }) => path);
    const owned = named.filter(({ path, isDelete }) => isDelete || tryStat(path) === undefined).map(({ path }) => path);
    const head = await headOf(start.root);
    const isOpen = this.vault.lightly(() => {
      // Cleaning spares what an open call relies on, but may have taken it just now.
      if (epochOf(db) !== epoch) return false;
      const id = addCall(db, start, head);
      keepOpen(db, { ...reach, id, named: observed.map(({ path }) => path), guessed, owned, openedAt: Date.now() });
      return true;
    });
    if (!isOpen) return this.begin({ targets, ...start });

    const unsavedFolders = [...resolved.named.filter(({ path }) => tooMany.includes(path)), ...resolved.tooMany];
    const unsaved = gapsIn(this.vault, named);
    const gaps = [
      ...unsaved,
      ...unsavedFolders.filter(({ path }) => !isLeftOut(this.vault, start.root, path)).map(tooManyGap),
    ].filter(({ keepsContents }) => !keepsContents);
    const isPartial =
      unsaved.length + unsavedFolders.length > 0 ||
      named.some(({ path }) => isLeftOut(this.vault, start.root, path)) ||
      (status !== undefined && (status !== 'ready' || entriesBelow(db, start.root, 'unsaved').length > 0));
    const savesNothing = !reach.isWide && named.every(({ path }) => unsaved.some((gap) => gap.path === path));
    return { backedUp: savesNothing ? 'none' : isPartial ? 'some' : 'all', gaps };
  }

  /** A person is being asked. Gives the id of the call in question. */
  ask(reference: CallReference): string | undefined {
    const { db } = this.vault;
    const call = this.vault.lightly(() => {
      const found = this.find(reference);
      if (found) keepOpen(db, { ...found, wasAsked: true });
      return found;
    });
    if (!call || !this.isLive || this.pending.has(call.id)) return call?.useId;
    const watch = new PendingWatch(call, {
      isTreeWatched: this.sweeper.isWatching(call.root),
      onEvent: () => this.sweeper.countEvent(),
      look: () => this.observe(call).catch((error) => writeDiagnostic(this.vault.locations.data, 'backups', error)),
    });
    this.pending.set(call.id, watch);
    return call.useId;
  }

  async end(reference: CallReference, ending: Ending, taskId?: string): Promise<void> {
    const call = this.find(reference) ?? this.reopen(reference);
    if (call) await this.close(call, ending, taskId);
  }

  async endTurn({ sessionId, agentId, cause, runningTasks }: TurnEnd): Promise<void> {
    const at = Date.now();
    for (const call of openCalls(this.vault.db).filter((each) => each.sessionId === sessionId)) {
      const isOver =
        agentId === undefined ||
        (isForeground(call) ? call.agentId === agentId : runningTasks?.includes(call.taskId ?? '\0') === false);
      if (!isOver) continue;
      if (cause === 'denial' && call.wasAsked && isForeground(call)) await this.close(call, { how: 'never-ran' });
      else await this.close(call, { how: cause === 'interrupt' && !call.wasAsked ? 'ran' : 'unreported', at });
    }
  }

  /** Closes the calls of clients that died. */
  async closeAbandoned(): Promise<void> {
    const at = Date.now();
    for (const call of openCalls(this.vault.db)) {
      if (isAbandoned(call) && call.kind !== 'restore') await this.close(call, { how: 'unreported', at });
    }
  }

  /** Records everything within a call's reach. */
  async observe(call: OpenCall): Promise<void> {
    if (call.isWide) await this.sweeper.sweep(call.root);
    await observeNamed(this.vault, call, call.named);
  }

  stopWatching(): void {
    for (const watch of this.pending.values()) watch.close();
    this.sweeper.unwatch(() => true);
  }

  private find({ sessionId, agentId, useId }: CallReference): OpenCall | undefined {
    return openCalls(this.vault.db).findLast(
      (call) =>
        call.sessionId === sessionId && isForeground(call) && (useId ? call.useId === useId : call.agentId === agentId),
    );
  }

  /** The end of a call that was taken for over, because its agent had made another. */
  private reopen({ sessionId, useId }: CallReference): OpenCall | undefined {
    const { db } = this.vault;
    const call = db
      .all<{ unreported: string }>(
        'SELECT unreported FROM calls WHERE use_id = ? AND unreported IS NOT NULL',
        useId ?? null,
      )
      .map(({ unreported }) => JSON.parse(unreported) as OpenCall)
      .find((each) => each.sessionId === sessionId && isForeground(each));
    if (call) keepOpen(db, call);
    return call;
  }

  /** With a task, the call stays open as a background command. */
  private async close(call: OpenCall, ending: Ending, taskId?: string): Promise<void> {
    const { db } = this.vault;
    this.pending.get(call.id)?.close();
    this.pending.delete(call.id);
    await this.observe(call);
    this.vault.lightly(() => {
      if (!closeCall(db, call.id)) return;
      if (taskId !== undefined) {
        keepOpen(db, { ...call, kind: 'background', taskId });
        db.run("UPDATE changes SET doubt = 'background' WHERE call_id = ? AND doubt = 'running'", call.id);
        return;
      }
      settle(db, call, ending);
      // Nothing says when what it left running ends, so it is followed until the turn does.
      if (call.detaches && ending.how === 'ran' && isForeground(call)) keepOpen(db, { ...call, kind: 'background' });
      const unreported = ending.how === 'unreported' ? stateOf(call) : null;
      db.run('UPDATE calls SET unreported = ? WHERE id = ?', unreported, call.id);
    });
  }
}
