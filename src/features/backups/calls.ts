import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import { reviewCalls } from './review/calls';
import { type BackupSettings, backupsSection } from './settings';
import type {
  Change,
  ChangedFile,
  Cleaned,
  CleaningForecast,
  Comparison,
  Coverage,
  GitLine,
  InterruptedRestore,
  OlderBackup,
  Plan,
  RestoreResult,
  Turn,
  Usage,
} from './types';

const id = z.int();
const text = z.optional(z.string());
const limit = z.int().check(z.positive());
const path = z.string().check(z.minLength(1));
const listFilter = z.object({ project: text, sessionId: text, toolUseId: text, query: text, limit });
const scope = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('call'), callId: id }),
  z.object({ kind: z.literal('turn'), turnId: id }),
  z.object({ kind: z.literal('session'), sessionId: z.string().check(z.minLength(1)) }),
]);

export const backupsCalls = {
  ...reviewCalls,
  'backups.turns': call(listFilter).returns<Turn[]>(),
  'backups.files': call(listFilter).returns<ChangedFile[]>(),
  'backups.changes': call(
    z.object({ turnId: z.optional(id), sessionId: text, toolUseId: text, path: text, query: text, limit }),
  ).returns<Change[]>(),
  'backups.compare': call(z.object({ id, against: z.enum(['next', 'current']) })).returns<Comparison>(),
  'backups.preview': call(z.object({ scope })).returns<Plan>(),
  'backups.previewItem': call(z.object({ scope, key: z.string() })).returns<Comparison>(),
  /** `keys` are those of the chosen items of the preview. */
  'backups.undo': call(z.object({ scope, keys: z.array(z.string()) })).returns<RestoreResult>(),
  'backups.restore': call(z.object({ id, destination: z.optional(path) })).returns<RestoreResult>(),
  'backups.interrupted': call(noInput).returns<InterruptedRestore[]>(),
  'backups.recover': call(
    z.object({ callId: id, direction: z.enum(['finish', 'roll-back']) }),
  ).returns<RestoreResult>(),
  'backups.older': call(z.object({ query: z.string(), limit })).returns<OlderBackup[]>(),
  'backups.previewOlder': call(z.object({ id: z.string() })).returns<Comparison>(),
  'backups.restoreOlder': call(z.object({ id: z.string(), destination: path })).returns<RestoreResult>(),
  'backups.pin': call(z.object({ ids: z.array(id), isPinned: z.boolean() })).returns<void>(),
  /** With `exclude`, the path is not saved again either. Gives the number of versions erased. */
  'backups.forget': call(z.object({ path, exclude: z.boolean() })).returns<number>(),
  'backups.forecastCleaning': call(noInput).returns<CleaningForecast>(),
  'backups.clean': call(noInput).returns<Cleaned>(),
  'backups.gitLines': call(z.object({ turnId: z.optional(id), sessionId: text, toolUseId: text })).returns<GitLine[]>(),
  /** Gives the name of the branch or stash that holds the commits now. */
  'backups.recoverCommits': call(z.object({ id })).returns<string>(),
  'backups.usage': call(noInput).returns<Usage>(),
  'backups.coverage': call(z.object({ project: path })).returns<Coverage>(),
  'backups.snapshotsUnderWay': call(noInput).returns<{ root: string; progress: number | null }[]>(),
  'backups.settings': call(noInput).returns<BackupSettings>(),
  'backups.configure': call(z.partial(z.object(backupsSection.shape))).returns<void>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    backups: typeof backupsCalls;
  }
}
