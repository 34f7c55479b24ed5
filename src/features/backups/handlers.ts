import { apiOf } from '../../core/api/handlers';
import type { Engine } from '../../core/engine';
import { backupsCalls } from './calls';
import { runBackupJob } from './client';
import { forgetPath } from './forget';
import { turnsWithPrompts } from './prompts';
import { announced } from './restored-files';
import { reviewHandlers } from './review/handlers';
import { backupsSection } from './settings';
import { cleanNow, sessionsInUse } from './upkeep';

const shown = <T>(engine: Engine, work: Promise<T>): Promise<T> => work.finally(() => engine.changed('backups'));

export const api = apiOf(backupsCalls, {
  ...reviewHandlers,
  'backups.turns': turnsWithPrompts,
  'backups.files': (engine, filter) => runBackupJob(engine, 'files', filter),
  'backups.changes': (engine, filter) => runBackupJob(engine, 'changes', filter),
  'backups.compare': (engine, { id, against }) => runBackupJob(engine, 'compare', id, against),
  'backups.preview': (engine, { scope }) => runBackupJob(engine, 'preview', scope),
  'backups.previewItem': (engine, { scope, key }) => runBackupJob(engine, 'previewItem', scope, key),
  'backups.undo': (engine, { scope, keys }) => announced(engine, runBackupJob(engine, 'undo', scope, keys)),
  'backups.restore': (engine, { id, destination }) =>
    announced(engine, runBackupJob(engine, 'restore', id, destination)),
  'backups.interrupted': (engine) => runBackupJob(engine, 'interrupted'),
  'backups.recover': (engine, { callId, direction }) =>
    announced(engine, runBackupJob(engine, 'recover', callId, direction)),
  'backups.older': (engine, { query, limit }) => runBackupJob(engine, 'older', query, limit),
  'backups.previewOlder': (engine, { id }) => runBackupJob(engine, 'previewOlder', id),
  'backups.restoreOlder': (engine, { id, destination }) =>
    announced(engine, runBackupJob(engine, 'restoreOlder', id, destination)),
  'backups.pin': (engine, { ids, isPinned }) => shown(engine, runBackupJob(engine, 'pin', ids, isPinned)),
  'backups.forget': (engine, { path, exclude }) => shown(engine, forgetPath(engine, path, exclude)),
  'backups.forecastCleaning': (engine) => runBackupJob(engine, 'forecastCleaning', sessionsInUse(engine)),
  'backups.clean': (engine) => shown(engine, cleanNow(engine)),
  'backups.gitLines': (engine, filter) => runBackupJob(engine, 'gitLines', filter),
  'backups.recoverCommits': (engine, { id }) => shown(engine, runBackupJob(engine, 'recoverCommits', id)),
  'backups.usage': (engine) => runBackupJob(engine, 'usage'),
  'backups.coverage': (engine, { project }) => runBackupJob(engine, 'coverage', project),
  'backups.snapshotsUnderWay': (engine) => runBackupJob(engine, 'snapshotsUnderWay'),
  'backups.settings': (engine) => engine.store.config.read(backupsSection),
  'backups.configure': (engine, changes) => shown(engine, engine.store.config.update(backupsSection, changes)),
});
