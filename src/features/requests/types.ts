import * as z from 'zod/mini';
import type { Question, Suggestion } from '../../agents/claude/permission';
import type { JsonObject } from '../../lib/text/json-value';
import type { StopReason } from '../alerts/types';

/** The main part of a request, in the form that is best to read. */
export type RequestContent =
  | { type: 'command'; command: string; shell: 'bash' | 'powershell'; description?: string }
  | {
      type: 'change';
      path: string;
      before: string;
      after: string;
      /** `excerpt`: only the edit's own strings. `unseen`: it replaces a file that cannot be shown. */
      basis: 'file' | 'new' | 'excerpt' | 'unseen';
    }
  | { type: 'questions'; questions: Question[] }
  | { type: 'plan'; plan: string }
  | { type: 'arguments' };

export interface PendingRequest {
  id: string;
  at: number;
  sessionId: string;
  project: string;
  cwd: string;
  agentType?: string;
  tool: string;
  content: RequestContent;
  /** Every argument that `content` does not show. */
  otherArguments: JsonObject;
  suggestions: Suggestion[];
  stopReasons: StopReason[];
  backedUp?: 'all' | 'some' | 'none';
  /** When it goes back to the client unanswered, where the terminal cannot take over meanwhile. */
  handBackAt: number | null;
  /** A `-p` run has no dialog of its own, so it treats a request that is handed back as denied. */
  isHeadless: boolean;
}

export const answerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('allow') }),
  z.object({ type: z.literal('always') }),
  z.object({ type: z.literal('deny'), reason: z.optional(z.string()), stop: z.optional(z.boolean()) }),
  /** One for each question, in order. */
  z.object({ type: z.literal('answers'), answers: z.array(z.string().check(z.minLength(1))) }),
  z.object({ type: z.literal('approve'), mode: z.enum(['default', 'acceptEdits']) }),
  z.object({ type: z.literal('terminal') }),
]);

export type Answer = z.output<typeof answerSchema>;

/** The global hotkey allows only a plain request, never one that Hooktray itself raised. */
export function isHotkeyAllowable({ content, stopReasons }: PendingRequest): boolean {
  return stopReasons.length === 0 && content.type !== 'questions' && content.type !== 'plan';
}
