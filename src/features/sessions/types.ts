export type SessionStatus = 'ready' | 'working' | 'waiting' | 'done' | 'failed';

export interface LiveSession {
  id: string;
  project: string;
  branch: string | null;
  firstPrompt: string;
  status: SessionStatus;
  changedAt: number;
  startedAt: number;
  muted: boolean;
  canJump: boolean;
}
