import { withEngineChanging } from '../../../core/cli/with-engine';
import { readUserFile } from '../../../lib/system/user-file';
import { revealHidden } from '../../../lib/text/hidden-characters';
import { messageOf } from '../../../lib/text/problem';
import { fileContextOf } from '../doctor/check-file';
import { fixAll } from '../doctor/fixes';
import { saveChanges } from '../save';
import type { Source } from '../types';

/** Reports on stderr, which leaves stdout to the findings that remain. */
export async function fixFile(source: Source, variables: string[]): Promise<void> {
  const { path } = source;
  const before = readUserFile(path);
  const { text: after, fixed } = fixAll(before ?? '', fileContextOf(source, variables));
  if (fixed.length === 0) return;
  try {
    await withEngineChanging(({ store }) => saveChanges(store, [{ path, before, after }], 'fix'));
    for (const { rule, fix } of fixed) console.error(revealHidden(`${path}: fixed ${rule}: ${fix?.title.en}`));
  } catch (error) {
    console.error(revealHidden(`hooktray: no fix was applied. ${messageOf(error)}`));
    process.exitCode = 1;
  }
}
