import * as z from 'zod/mini';
import { call } from '../../../core/api/call';
import type { RestoreResult } from '../types';
import type { FileReview, RevertPlan, Review } from './types';

const name = z.string().check(z.minLength(1));
const line = z.int().check(z.nonnegative());
const scope = z.object({ sessionId: name, promptId: z.optional(name) });
const file = { path: name, version: name };
const hunk = z.object({ oldStart: line, oldEnd: line });

export const reviewCalls = {
  'backups.review': call(z.object({ scope })).returns<Review>(),
  /** Null for a file that has no net change any more. */
  'backups.reviewFile': call(z.object({ scope, path: name })).returns<FileReview | null>(),
  /** Give its items' keys to `backups.undo`. */
  'backups.reviewRevertPlan': call(z.object({ scope, path: name })).returns<RevertPlan>(),
  'backups.revertHunk': call(z.object({ scope, ...file, hunk })).returns<RestoreResult>(),
  'backups.markSeen': call(z.object({ scope, files: z.array(z.object(file)), isSeen: z.boolean() })).returns<void>(),
};
