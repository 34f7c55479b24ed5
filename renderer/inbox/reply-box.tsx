import { CornerDownLeft } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import { MAX_REPLY_LENGTH, type ReplyObstacle, type Session } from '../../src/features/sessions/types';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { call } from '../bridge/call';
import { Button } from '../components/button';
import { isSubmitKey, TextArea } from '../components/fields';
import { attempt, toast } from '../components/toast';
import { useText } from '../shell/appearance';
import { boardText } from './board-texts';
import { jump, markSeen, takesReply } from './session-actions';

const MAX_ROWS = 8;

interface Draft {
  text: string;
  obstacle?: ReplyObstacle;
  isSending?: boolean;
}

/** By session, so that typed text outlasts a look at another view. */
const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));

export const setDraft = (sessionId: string, draft: Draft | undefined): void =>
  useDrafts.setState({ [sessionId]: draft });

export const useHasDraft = (sessionId: string): boolean => useDrafts((drafts) => Boolean(drafts[sessionId]?.text));

interface ReplyBoxProps {
  session: Session;
  takesFocus?: boolean;
  /** After it is sent or copied, and on Escape. */
  onClose?(): void;
}

export function ReplyBox({ session, takesFocus, onClose }: ReplyBoxProps): ReactElement {
  const text = useText(boardText);
  const { id: sessionId, canReply, canJump } = session;
  const name = revealHidden(session.name);
  const { text: draft = '', obstacle, isSending } = useDrafts((drafts) => drafts[sessionId]) ?? {};
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => void (takesFocus && form.current?.querySelector('textarea')?.focus()), [takesFocus]);
  const isUsable = draft.trim() !== '' && !isSending;

  const finish = (message: string): void => {
    setDraft(sessionId, undefined);
    toast(message);
    onClose?.();
  };
  const copy = async (): Promise<void> => {
    if (!(await attempt(navigator.clipboard.writeText(draft).then(() => true)))) return;
    finish(text.replyCopied);
    (canJump ? jump : markSeen)(sessionId);
  };
  const send = async (): Promise<void> => {
    setDraft(sessionId, { text: draft, isSending: true });
    const result = await attempt(call('board.reply', { sessionId, text: draft }));
    if (result === null) finish(text.sent(name));
    else setDraft(sessionId, { text: draft, obstacle: result });
  };
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (isUsable) (canReply ? send : copy)();
  };
  const copyLabel = canJump ? text.copyAndGo : text.copy;
  return (
    <form ref={form} onSubmit={submit} className="relative flex min-w-0 flex-col gap-1.5">
      <div className="flex flex-wrap items-end justify-end gap-2">
        <TextArea
          aria-label={text.replyTo(name)}
          placeholder={text.replyTo(name)}
          rows={Math.min(MAX_ROWS, draft.split('\n').length + Number(draft.length > 80))}
          maxLength={MAX_REPLY_LENGTH}
          readOnly={isSending}
          className="flex-1 basis-48 resize-none py-[3px]!"
          value={draft}
          onChange={(next) => setDraft(sessionId, { text: next })}
          onKeyDown={(event) => {
            if (isSubmitKey(event)) submit(event);
            else if (event.key === 'Escape' && !event.nativeEvent.isComposing) onClose?.();
          }}
        />
        <Button type="submit" variant="primary" disabled={!isUsable}>
          {canReply ? text.send : copyLabel}
          <CornerDownLeft className="size-3! opacity-80" />
        </Button>
      </div>
      {obstacle && (
        <div role="alert" className="flex flex-wrap items-center gap-2 text-danger text-xs">
          <span className="flex-1 basis-48">{text.obstacles[obstacle]}</span>
          <Button className="text-ink" onClick={copy}>
            {copyLabel}
          </Button>
        </div>
      )}
    </form>
  );
}

/** For the foot of another view about a session. Nothing while that takes no reply. */
export function ReplyBar({ session }: { session: Session | undefined }): ReactNode {
  return (
    session &&
    takesReply(session) && (
      <div className="mt-auto shrink-0 border-t px-4 py-1.5">
        <ReplyBox session={session} />
      </div>
    )
  );
}
