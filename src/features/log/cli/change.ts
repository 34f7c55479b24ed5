import { withEngineChanging } from '../../../core/cli/with-engine';
import { expandHome } from '../../../lib/text/home-path';
import { activity } from '../activity';
import { importHistory, requireHistoryFile } from '../import';
import { filterOf, sumOf } from '../types';
import { deleteFromLog, runUpkeep } from '../work';
import { entryCount } from './lines';
import { type LogOptions, toFilter } from './options';

export function importLog(query: string, options: LogOptions): Promise<void> {
  if (query !== '') throw new Error('--import takes one file and no query.');
  return withEngineChanging(async (engine) => {
    const { db, locations } = engine.store;
    const file =
      typeof options.import === 'string' ? expandHome(options.import, locations.home) : requireHistoryFile(locations);
    const report = await importHistory(db, file);
    const { added, known, unreadable, unreadableLines } = report;
    const lines =
      unreadable > 0 ? ` (line ${unreadableLines.join(', ')}${unreadable > unreadableLines.length ? ', …' : ''})` : '';
    const summary = `Imported ${entryCount(added)}. Already in the log: ${known}. Unreadable lines: ${unreadable}${lines}.`;
    console.log(options.json ? JSON.stringify(report) : summary);
    await runUpkeep(engine);
  });
}

export function deleteLog(query: string, options: LogOptions): Promise<void> {
  return withEngineChanging(async (engine) => {
    // Narrower than a search: words that merely occur somewhere, or in a prompt, must not cost an entry.
    const filter = { ...toFilter(engine.store, query, options), isLiteral: true };
    const narrowing = [query || undefined, options.since, options.until, options.outcome, options.tool];
    const isWhole = narrowing.every((value) => value === undefined);
    const target = isWhole ? { whole: { sessionId: filter.sessionId, project: filter.project } } : { entries: filter };
    if (!options.yes) {
      const { total } = sumOf(activity(engine.store.db, filterOf(target)));
      const also = isWhole ? ', with their prompts and Inbox lines' : '';
      throw new Error(`This would delete ${entryCount(total)} for good${also}. Add --yes to do it.`);
    }
    console.log(`Deleted ${entryCount(await deleteFromLog(engine, target))}.`);
  });
}
