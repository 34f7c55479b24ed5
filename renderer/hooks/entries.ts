import { EVENT_NAMES } from '../../src/agents/claude/events';
import { isOwnHandler } from '../../src/agents/claude/own-handlers';
import type { Finding } from '../../src/features/hooks/doctor/finding';
import { addHook, changeHook, placeOf, putBack, removeHook } from '../../src/features/hooks/hook-edits';
import { type Hook, hookKey, hooksInText, type PlacedHook } from '../../src/features/hooks/hook-list';
import type { FileChange, ParkedHook } from '../../src/features/hooks/types';
import { textOf } from '../../src/lib/text/problem';
import { toast } from '../components/toast';
import { type Draft, updateDrafts, type WorkingFile } from './drafts';

/** One line of the list: a hook in its file, or one that is switched off. */
export interface Entry {
  /** Stays the same when the hook is moved within its file or switched. */
  key: string;
  file: WorkingFile;
  hook: PlacedHook;
  parked?: ParkedHook & { id?: number };
  findings: Finding[];
  isOwn: boolean;
}

export const entryKey = (path: string, hook: Hook, twins = 0): string => `${path} ${hookKey(hook)} ${twins}`;

function entriesOfFile(file: WorkingFile): Entry[] {
  const findings = new Map<string, Finding[]>();
  for (const finding of file.findings) {
    const place = String(finding.path.slice(1, finding.path[3] === 'hooks' ? 5 : 3));
    findings.set(place, [...(findings.get(place) ?? []), finding]);
  }
  const twins = new Map<string, number>();
  const entry = (hook: PlacedHook, parked?: ParkedHook): Entry => {
    const first = entryKey(file.path, hook);
    const count = twins.get(first) ?? 0;
    twins.set(first, count + 1);
    const { event, group, index } = hook;
    const places = parked ? [] : [[event], [event, group], [event, group, 'hooks', index]];
    const key = count === 0 ? first : entryKey(file.path, hook, count);
    return {
      key,
      file,
      hook,
      parked,
      isOwn: isOwnHandler(hook.handler),
      findings: places.flatMap((place) => findings.get(String(place)) ?? []),
    };
  };
  const { text, switchOff, release } = file.draft;
  const parked = [...switchOff, ...file.switchedOff.filter(({ id }) => !release.includes(id))];
  return [
    ...hooksInText(text).map((hook) => entry(hook)),
    ...parked.map((hook) => entry({ ...hook, group: hook.place.group, index: (hook.place.index ?? 0) - 0.5 }, hook)),
  ].sort((a, b) => a.hook.group - b.hook.group || a.hook.index - b.hook.index);
}

const EVENT_ORDER = new Map<string, number>(EVENT_NAMES.map((name, index) => [name, index]));

/** In the order of a session, with Hooktray's own handlers last. */
export function entriesOf(files: WorkingFile[]): Entry[] {
  const rank = ({ hook, isOwn }: Entry): number =>
    (EVENT_ORDER.get(hook.event) ?? EVENT_ORDER.size) + (isOwn ? 100 : 0);
  return files.flatMap(entriesOfFile).sort((a, b) => rank(a) - rank(b));
}

/** Runs an edit. One that cannot be made is shown to the person, and gives false. */
export function tryEdit(edit: () => void): boolean {
  try {
    edit();
    return true;
  } catch (error) {
    toast(textOf(error), { isError: true });
    return false;
  }
}

function withoutEntry({ file: { draft }, hook, parked }: Entry): Partial<Draft> {
  if (!parked) return { text: removeHook(draft.text, hook) };
  return parked.id === undefined
    ? { switchOff: draft.switchOff.filter((other) => other !== parked) }
    : { release: [...draft.release, parked.id] };
}

/** The event keeps its place in the file, so that switching on again gives the same text. */
function switchingOff(text: string, hook: PlacedHook): { text: string; parked: ParkedHook } {
  const { event, matcher, handler, extras } = hook;
  return {
    text: removeHook(text, hook, true),
    parked: { event, matcher, handler, extras, place: placeOf(text, hook) },
  };
}

export function switchOffChange(path: string, before: string, hook: PlacedHook): FileChange {
  const { text, parked } = switchingOff(before, hook);
  return { path, before, after: text, switchOff: [parked] };
}

export function switchOff(file: WorkingFile, hook: PlacedHook): void {
  const { text, parked } = switchingOff(file.draft.text, hook);
  updateDrafts([file, { text, switchOff: [...file.draft.switchOff, parked] }]);
}

export function switchOn(entry: Entry): void {
  updateDrafts([
    entry.file,
    { ...withoutEntry(entry), text: putBack(entry.file.draft.text, entry.parked ? [entry.parked] : []) },
  ]);
}

export function deleteEntry(entry: Entry): void {
  updateDrafts([entry.file, withoutEntry(entry)]);
}

export function duplicateEntry({ file, hook }: Entry): void {
  const { group, index } = placeOf(file.draft.text, hook);
  updateDrafts([
    file,
    { text: addHook(file.draft.text, hook, index === undefined ? { group: group + 1 } : { group, index: index + 1 }) },
  ]);
}

/** Writes `next` into `target`, in place of `old` if there is one. */
export function storeHook(target: WorkingFile, next: Hook, old?: Pick<Entry, 'file' | 'hook'>): void {
  const { text } = target.draft;
  if (old?.file.path === target.path) updateDrafts([target, { text: changeHook(text, old.hook, next) }]);
  else if (!old) updateDrafts([target, { text: addHook(text, next) }]);
  else {
    const moved = addHook(text, { ...next, extras: old.hook.extras });
    updateDrafts([target, { text: moved }], [old.file, { text: removeHook(old.file.draft.text, old.hook) }]);
  }
}
