import type { Handlers } from '../../../core/api/handlers';
import { runBackupJob } from '../client';
import { turnsWithPrompts } from '../prompts';
import { announced } from '../restored-files';
import type { reviewCalls } from './calls';

const MAX_PROMPTS = 1_000;

export const reviewHandlers: Handlers<typeof reviewCalls> = {
  async 'backups.review'(engine, { scope }) {
    const [review, turns] = await Promise.all([
      runBackupJob(engine, 'review', scope),
      turnsWithPrompts(engine, { sessionId: scope.sessionId, limit: MAX_PROMPTS }),
    ]);
    return { ...review, turns };
  },
  'backups.reviewFile': (engine, { scope, path }) => runBackupJob(engine, 'reviewFile', scope, path),
  'backups.reviewRevertPlan': (engine, { scope, path }) => runBackupJob(engine, 'revertPlan', scope, path),
  'backups.revertHunk': (engine, { scope, hunk, ...file }) =>
    announced(engine, runBackupJob(engine, 'revertHunk', scope, file, hunk)),
  async 'backups.markSeen'(engine, { scope, files, isSeen }) {
    await runBackupJob(engine, 'markSeen', scope, files, isSeen);
    engine.changed('backups');
  },
};
