import type { Store } from '../../store/store';
import { readUserFile } from '../../store/user-file';
import { tryJsonObject } from '../../text/json-document';
import { Problem } from '../../text/problem';
import { checkFile } from './doctor/check-file';
import { readHook } from './doctor/hook-reading';
import { scriptReader } from './doctor/script-files';
import { hooksIn } from './hook-list';
import { lossOf } from './outside-changes';
import { overlapOf } from './overlaps';
import { unreviewedHooks } from './review';
import { switchedOffHooks } from './switched-off';
import { isEditable, type Overlap, type Source, type SourceState } from './types';

function overlapsIn(source: Source, text: string | null, home: string): Overlap[] {
  if (!isEditable(source)) return [];
  const read = scriptReader({ home, project: source.project });
  return hooksIn(tryJsonObject(text ?? '')).flatMap((hook) => {
    const feature = overlapOf(
      hook,
      readHook(hook.handler).scripts.flatMap((use) => read(use)?.text ?? []),
    );
    return feature ? { hook, feature } : [];
  });
}

/** All that the editor shows of one file. `variables` are those that the files around it set. */
export async function stateOf(
  { db, locations: { home } }: Store,
  source: Source,
  variables: string[],
): Promise<SourceState> {
  const switchedOff = switchedOffHooks(db, source.path);
  try {
    const text = readUserFile(source.path);
    const findings = await checkFile(source, text ?? '', home, variables);
    const unreviewed = unreviewedHooks(db, source, text, home);
    return {
      ...source,
      text,
      findings,
      switchedOff,
      unreviewed,
      overlaps: overlapsIn(source, text, home),
      loss: lossOf(db, source.path, text),
    };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { ...source, text: null, problem: error.text, findings: [], switchedOff, unreviewed: [], overlaps: [] };
  }
}
