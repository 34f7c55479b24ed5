import { eventsKnownTo, lastClientVersion } from '../../agents/claude/client-version';
import { hasOwnHandlers, type Receipt, withHandlers, withoutHandlers } from '../../agents/claude/settings-text';
import { writeHelper } from '../../core/helper';
import { helperPlace } from '../../core/helper-place';
import { type SettingsChange, writeSettings } from '../../core/settings-writer';
import { readUserFile } from '../../lib/system/user-file';
import { parseJsonObject } from '../../lib/text/json-document';
import { applyJsonEdits, type JsonEdit } from '../../lib/text/json-edit';
import type { JsonObject } from '../../lib/text/json-value';
import { Problem } from '../../lib/text/problem';
import type { Locations } from '../../store/locations';
import { readState, writeState } from '../../store/state';
import type { Store } from '../../store/store';
import { skipReasons } from '../hooks';
import { userSettingsFile } from './settings-file';

const receiptKey = (path: string): string => `connection:${path}`;

/** Whether the person connected this settings file and has not disconnected it. */
export function wasConnected(store: Store): boolean {
  return readState(store.db, receiptKey(userSettingsFile(store.locations))) !== undefined;
}

/** Throws if the client would not load the file. */
export function readUsableSettings(text: string | null, path: string): JsonObject {
  const settings = parseJsonObject(text ?? '', path);
  const [reason] = skipReasons(text ?? '');
  if (!reason) return settings;
  throw new Problem(
    `Claude Code skips ${path}, and would skip Hooktray's handlers with it. ${reason.en} "hooktray doctor" lists what to mend.`,
    `Claude Code 会跳过 ${path}，Hooktray 的处理程序也会一并被跳过。${reason.zh}“hooktray doctor”会列出需要修正之处。`,
  );
}

/** The key stays where it is, so that disconnecting can give the same bytes again. */
const disablingHooks = (value: boolean): JsonEdit => ({ op: 'set', path: ['disableAllHooks'], value });

export type ConnectionPlan = SettingsChange & { after: string; receipt: Receipt };

/** With `enableHooks`, a `disableAllHooks` that would silence the handlers is set to false too. */
export function planConnection(locations: Locations, enableHooks = false): ConnectionPlan {
  const path = userSettingsFile(locations);
  const before = readUserFile(path);
  const events = eventsKnownTo(lastClientVersion(locations.claude));
  const { text, receipt } = withHandlers(before, path, helperPlace(locations), events);
  const isDisabled = readUsableSettings(text, path).disableAllHooks === true;
  const edits: JsonEdit[] = isDisabled && enableHooks ? [disablingHooks(false)] : [];
  return {
    path,
    before,
    after: applyJsonEdits(text, edits, path),
    receipt: { ...receipt, ...(edits.length > 0 && { enabledHooks: true }) },
  };
}

export async function connect(store: Store, plan: ConnectionPlan): Promise<SettingsChange> {
  await writeHelper(store.locations.data, helperPlace(store.locations).shell);
  await writeSettings(store.db, plan, 'connect');
  const earlier = readState<Receipt>(store.db, receiptKey(plan.path));
  const repaired = hasOwnHandlers(parseJsonObject(plan.before ?? '', plan.path)) ? earlier : undefined;
  const enabledHooks = plan.receipt.enabledHooks ?? earlier?.enabledHooks;
  writeState(store.db, receiptKey(plan.path), { ...(repaired ?? plan.receipt), enabledHooks });
  return plan;
}

export async function disconnect(store: Store): Promise<SettingsChange> {
  const path = userSettingsFile(store.locations);
  const before = readUserFile(path);
  const receipt = readState<Receipt>(store.db, receiptKey(path));
  // Not if the person has removed the key since.
  const disables = receipt?.enabledHooks && parseJsonObject(before ?? '', path).disableAllHooks === false;
  const after =
    before && withoutHandlers(disables ? applyJsonEdits(before, [disablingHooks(true)], path) : before, path, receipt);
  await writeSettings(store.db, { path, before, after }, 'disconnect');
  writeState(store.db, receiptKey(path), undefined);
  return { path, before, after };
}
