// What a person can do with a session, from its row, its page or the palette.
import type { BoardRow } from '../../src/features/board/types';
import { isBusy, type Session } from '../../src/features/sessions/types';
import { call } from '../bridge/call';
import { attempt, toast } from '../components/toast';
import { useLanguage } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { type BoardText, boardText } from './board-texts';

export type MainAction = keyof BoardText['actions'];

export const openSession = (session: string): void => navigate({ view: 'inbox', params: { session } });

export const markSeen = (sessionId?: string): unknown => attempt(call('board.markSeen', { sessionId }));

export const goTo = (sessionId: string): unknown => attempt(call('board.goTo', { sessionId }));

export function jump(sessionId: string): void {
  attempt(call('inbox.jump', { sessionId }).then(() => call('board.markSeen', { sessionId })));
}

export function review(session: string, prompt?: string): void {
  markSeen(session);
  navigate({ view: 'review', params: prompt ? { session, prompt } : { session } });
}

export async function copyResumeCommand({ id, resumeCommand }: Session): Promise<void> {
  const copied = navigator.clipboard.writeText(resumeCommand ?? '').then(() => true);
  if (!(await attempt(copied))) return;
  toast(boardText[useLanguage.getState()].resumeCopied);
  markSeen(id);
}

export const takesReply = ({ endedAt, status }: Session): boolean => endedAt === null && !isBusy(status);

export function mainActionOf(row: BoardRow, hasChanges: boolean): MainAction {
  const { status, endedAt, request, question, canJump } = row;
  if (endedAt !== null) return row.resumeCommand ? 'resume' : 'open';
  if (request?.isInPopup) return 'answer';
  if (status === 'done' && hasChanges && !question) return 'review';
  if (status === 'done' || status === 'failed') return 'reply';
  return canJump ? 'terminal' : 'open';
}

export function runAction(action: MainAction, row: BoardRow, startReply: () => void): void {
  const actions: Record<MainAction, () => unknown> = {
    answer: () => goTo(row.id),
    review: () => review(row.id),
    reply: startReply,
    resume: () => copyResumeCommand(row),
    terminal: () => jump(row.id),
    open: () => openSession(row.id),
  };
  actions[action]();
}
