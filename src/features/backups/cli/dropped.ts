import { withEngineChanging } from '../../../core/cli/with-engine';
import { oneLine } from '../../../lib/text/excerpt';
import { revealHidden } from '../../../lib/text/hidden-characters';
import { runBackupJob } from '../client';
import type { DroppedCommits } from '../types';
import { droppedText } from '../wording';
import { shownPath, shownTime } from './output';

export const droppedLine = (dropped: DroppedCommits): string =>
  revealHidden(`${droppedText(dropped).en}: ${dropped.tip.slice(0, 7)} ${oneLine(dropped.subject, 60)}`.trim());

/** Lists the commits that sessions dropped, or brings one entry of that list back. */
export function recover(id: number | undefined): Promise<void> {
  return withEngineChanging(async (engine) => {
    await runBackupJob(engine, 'closeAbandoned');
    if (id !== undefined)
      return console.log(`Brought back as ${revealHidden(await runBackupJob(engine, 'recoverCommits', id))}.`);
    const all = (await runBackupJob(engine, 'gitLines', {})).flatMap((line) => line.dropped);
    if (all.length === 0) return console.log('No session has dropped a commit.');
    for (const each of all)
      console.log([each.id, shownTime(each.at), shownPath(each.repository), droppedLine(each)].join('  '));
    console.log('"hooktray recover ID" brings one back, as a branch or a stash.');
  });
}
