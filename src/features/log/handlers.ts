import { apiOf } from '../../core/api/handlers';
import { knownProjects } from '../../store/projects';
import { logCalls } from './calls';
import { declineImport, findHistoryFile, isImportOffered, requireHistoryFile } from './import';
import { entryById, entryOfCall, parseLines } from './query';
import { isPaused, settingsOf } from './recording';
import { logSection } from './settings';
import { deleteFromLog, logWorkers, startUpkeep } from './work';

export const api = apiOf(logCalls, {
  'log.list': async (engine, { filter, limit }) =>
    parseLines(await logWorkers(engine).search.run('list', filter, limit)),
  'log.entry': ({ store: { db } }, input) =>
    ('id' in input ? entryById(db, input.id) : entryOfCall(db, input.toolUseId, input.sessionId)) ?? null,
  'log.activity': (engine, { filter }) => logWorkers(engine).chart.run('activity', filter),
  'log.sessions': (engine, { project }) => logWorkers(engine).chart.run('sessions', project),
  'log.export': (engine, { filter, format, path }) => logWorkers(engine).bulk.run('exportToFile', filter, format, path),
  'log.exportPart': (engine, { filter, format, isFirst }) =>
    logWorkers(engine).bulk.run('exportPart', filter, format, isFirst),
  'log.delete': deleteFromLog,
  'log.import': async (engine) => {
    const report = await logWorkers(engine).bulk.run('importHistory', requireHistoryFile(engine.store.locations));
    engine.changed('log');
    startUpkeep(engine);
    return report;
  },
  'log.declineImport': (engine) => {
    declineImport(engine.store.db);
    engine.changed('log');
  },
  'log.status': ({ store, store: { db, locations } }) => ({
    ...settingsOf(store, knownProjects(db)),
    isPaused: isPaused(store.config),
    isEmpty: db.get('SELECT 1 FROM log_entries LIMIT 1') === undefined,
    historyFile: findHistoryFile(locations) ?? null,
    offersImport: isImportOffered(db, locations),
  }),
  'log.configure': async (engine, changes) => {
    await engine.store.config.update(logSection, changes);
    engine.changed('log');
    startUpkeep(engine);
  },
});
