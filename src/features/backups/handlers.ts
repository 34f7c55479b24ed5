import type { Handlers } from '../../core/api/handlers';
import type { Engine } from '../../core/engine';
import type { backupsCalls } from './calls';
import { backups } from './client';
import { forgetPath } from './forget';
import { turnsWithPrompts } from './prompts';
import { announced } from './restored-files';
import { backupsSection } from './settings';
import { liveSessions } from './upkeep';

const shown = <T>(engine: Engine, work: Promise<T>): Promise<T> => work.finally(() => engine.changed('backups'));

export const backupsHandlers: Handlers<typeof backupsCalls> = {
  'backups.turns': turnsWithPrompts,
  'backups.files': (engine, filter) => backups(engine, 'files', filter),
  'backups.changes': (engine, filter) => backups(engine, 'changes', filter),
  'backups.compare': (engine, { id, against }) => backups(engine, 'compare', id, against),
  'backups.preview': (engine, { scope }) => backups(engine, 'preview', scope),
  'backups.previewItem': (engine, { scope, key }) => backups(engine, 'previewItem', scope, key),
  'backups.undo': (engine, { scope, keys }) => announced(engine, backups(engine, 'undo', scope, keys)),
  'backups.restore': (engine, { id, destination }) => announced(engine, backups(engine, 'restore', id, destination)),
  'backups.interrupted': (engine) => backups(engine, 'interrupted'),
  'backups.recover': (engine, { callId, direction }) =>
    announced(engine, backups(engine, 'recover', callId, direction)),
  'backups.older': (engine, { query, limit }) => backups(engine, 'older', query, limit),
  'backups.previewOlder': (engine, { id }) => backups(engine, 'previewOlder', id),
  'backups.restoreOlder': (engine, { id, destination }) =>
    announced(engine, backups(engine, 'restoreOlder', id, destination)),
  'backups.pin': (engine, { ids, isPinned }) => shown(engine, backups(engine, 'pin', ids, isPinned)),
  'backups.forget': (engine, { path, exclude }) => shown(engine, forgetPath(engine, path, exclude)),
  'backups.clean': (engine) => shown(engine, backups(engine, 'clean', liveSessions(engine))),
  'backups.usage': (engine) => backups(engine, 'usage'),
  'backups.coverage': (engine, { project }) => backups(engine, 'coverage', project),
  'backups.snapshotsUnderWay': (engine) => backups(engine, 'snapshotsUnderWay'),
  'backups.settings': (engine) => engine.store.config.read(backupsSection),
  'backups.configure': (engine, changes) => shown(engine, engine.store.config.update(backupsSection, changes)),
};
