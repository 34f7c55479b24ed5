import { isOwnHandler } from '../../agents/claude/own-handlers';
import { latestVersion, recordVersion } from '../../core/settings-history';
import type { Database } from '../../store/database';
import { readState, writeState } from '../../store/state';
import { skipReasons } from './doctor';
import { type Hook, handlerText, hooksInText, hooksMissingFrom } from './hook-list';
import type { Loss } from './types';

const lossKey = (path: string): string => `hooks-loss:${path}`;

/** Hooktray's own handlers are left out: the connection status reports their loss. */
const hooksOf = (text: string | null): Hook[] => hooksInText(text).filter(({ handler }) => !isOwnHandler(handler));

/** A hook that went while a similar one came was edited, not removed. */
function removedBetween(before: Hook[], after: Hook[]): Hook[] {
  const added = hooksMissingFrom(before, after);
  return hooksMissingFrom(after, before).filter((hook) => {
    const successor = added.findIndex(
      (other) =>
        handlerText(other.handler) === handlerText(hook.handler) ||
        (other.event === hook.event &&
          other.matcher === hook.matcher &&
          isSimilar(handlerText(other.handler), handlerText(hook.handler))),
    );
    return successor < 0 || added.splice(successor, 1).length === 0;
  });
}

function isSimilar(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => new Set(text.split(/[\s/]+/))) as [Set<string>, Set<string>];
  return 2 * [...first].filter((word) => second.has(word)).length >= Math.max(first.size, second.size);
}

export function dismissLoss(db: Database, path: string): void {
  writeState(db, lossKey(path), undefined);
}

/** What is still missing or broken, given the file's text now. */
export function lossOf(db: Database, path: string, text: string | null): Loss | undefined {
  const stored = readState<Loss>(db, lossKey(path));
  if (!stored) return undefined;
  const isBroken = skipReasons(text ?? '').length > 0;
  const loss = {
    hooks: hooksMissingFrom(hooksOf(text), stored.hooks),
    ...(isBroken && { lastGoodVersion: stored.lastGoodVersion }),
  };
  const remains = loss.hooks.length > 0 || loss.lastGoodVersion !== undefined ? loss : undefined;
  if (JSON.stringify(remains) !== JSON.stringify(stored)) writeState(db, lossKey(path), remains);
  return remains;
}

export interface OutsideChange {
  version: number;
  /** The file loaded before, and does not now. */
  broke: boolean;
  removed: Hook[];
}

/** Records the file as it is on disk. Undefined if the history already ends with this text. */
export function noteOutsideChange(db: Database, path: string, text: string | null): OutsideChange | undefined {
  const previous = latestVersion(db, path);
  if ((previous?.content ?? null) === text) return undefined;
  const stored = readState<Loss>(db, lossKey(path));
  const [wasBroken, isBroken] = [previous?.content, text].map((content) => skipReasons(content ?? '').length > 0);
  const goodId = wasBroken ? stored?.lastGoodVersion : previous?.id;
  const good = goodId === undefined ? undefined : latestVersion(db, path, goodId + 1);
  const removed = good && !isBroken ? removedBetween(hooksOf(good.content), hooksOf(text)) : [];
  const broke = isBroken === true && !wasBroken && typeof previous?.content === 'string';
  return db.transaction(() => {
    recordVersion(db, path, text, 'outside');
    if (broke || removed.length > 0) {
      const hooks = [...hooksMissingFrom(removed, stored?.hooks ?? []), ...removed];
      writeState(db, lossKey(path), { hooks, lastGoodVersion: broke ? goodId : undefined });
    }
    return { version: latestVersion(db, path)?.id ?? 0, broke, removed };
  });
}
