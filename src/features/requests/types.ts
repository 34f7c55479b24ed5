import type { Question, Suggestion } from '../../core/permission';
import type { StopReason } from '../../core/reply';
import type { JsonObject } from '../../lib/text/json-value';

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
      /** It gives the file's whole text. */
      isWhole: boolean;
    }
  | { type: 'questions'; questions: Question[] }
  | { type: 'plan'; plan: string }
  | { type: 'arguments'; mcp?: { server: string; tool: string } };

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

/** The global hotkey allows only a plain request, never one that Hooktray itself raised. */
export function isHotkeyAllowable({ content, stopReasons }: PendingRequest): boolean {
  return stopReasons.length === 0 && content.type !== 'questions' && content.type !== 'plan';
}
