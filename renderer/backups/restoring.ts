import { isChosenByDefault, type RestoreResult } from '../../src/features/backups/types';
import { OBSTACLES, RESTORES } from '../../src/features/backups/wording';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { type Localized, localized } from '../../src/lib/text/localized';
import { projectName } from '../../src/store/project';
import { call } from '../bridge/call';
import { attempt, toast } from '../components/toast';
import { useLanguage } from '../shell/appearance';
import { backupsText } from './texts';

export const nameOf = (path: string): string => revealHidden(projectName(path));

const PATHS_NAMED = 6;

/** The first few paths, from `root` where they are in it. */
export function someOf(paths: string[], root: string): string {
  const names = paths
    .slice(0, PATHS_NAMED)
    .map((path) => (path.startsWith(root) && path.slice(root.length + 1)) || path);
  return backupsText[useLanguage.getState()].andMore(revealHidden(names.join(', ')), paths.length - names.length);
}

export const restoreTitle = (tool: string): Localized => RESTORES[tool] ?? localized(tool, tool);

const EDITED_SINCE = localized(
  'it was changed again since; undo the restore from its entry under Sessions',
  '它之后又被更改过；请在“会话”中撤销该恢复',
);

/** Undoes without a preview, so only the files that have no conflict are restored. */
async function takeBack(callId: number): Promise<RestoreResult> {
  const scope = { kind: 'call', callId } as const;
  const { items, branches } = await call('backups.preview', { scope });
  const result = await call('backups.undo', {
    scope,
    keys: [...items.filter(isChosenByDefault), ...branches].map(({ key }) => key),
  });
  const left = items
    .filter((item) => !isChosenByDefault(item))
    .map(({ path, obstacle }) => ({ path, reason: obstacle ? OBSTACLES[obstacle] : EDITED_SINCE }));
  return { ...result, failed: [...result.failed, ...left] };
}

/** Tells how a restore went, with its Undo right there. False if it could not start. */
export async function reportRestore(restoring: Promise<RestoreResult>, doneText?: string): Promise<boolean> {
  const result = await attempt(restoring);
  if (!result) return false;
  const language = useLanguage.getState();
  const text = backupsText[language];
  const { callId, restored, removed, movedBranches = [], failed } = result;
  const [first, ...others] = failed;
  if (first) toast(text.notRestored(nameOf(first.path), first.reason[language], others.length), { isError: true });
  if (callId !== null) {
    const gone = new Set(removed);
    const told = (say: (what: string) => string, paths: string[]): string[] =>
      paths.length === 0 ? [] : [say(paths.length === 1 ? nameOf(paths[0] as string) : text.paths(paths.length))];
    const parts = [
      ...told(
        text.restored,
        restored.filter((path) => !gone.has(path)),
      ),
      ...told(text.removed, removed),
      ...movedBranches.map(text.movedBack),
    ];
    toast(parts.join(' · '), { action: { label: text.undo, run: () => reportRestore(takeBack(callId)) } });
  } else if (!first) toast(doneText ?? text.alreadySo);
  return true;
}
