import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Answer } from '../../src/core/reply';
import { isHotkeyAllowable, type PendingRequest } from '../../src/features/requests/types';
import type { LiveSession } from '../../src/features/sessions/types';
import { call, onPush } from '../bridge/call';
import { Scroller } from '../components/layout';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { Countdown } from './countdown';
import { fitsWhole, MoreBelow } from './more-below';
import { answerOf, type Choice, NO_CHOICE, QuestionFields } from './questions';
import { RequestActions } from './request-actions';
import { RequestBody } from './request-body';
import { type Pager, RequestHeader } from './request-header';
import { popupText } from './texts';
import { useArmed } from './use-armed';

interface RequestCardProps {
  request: PendingRequest;
  session: LiveSession | undefined;
  pager: Pager;
}

/** One request. It is mounted afresh for each, which drops the focus and restarts the delay before input counts. */
export function RequestCard({ request, session, pager }: RequestCardProps): ReactElement {
  const text = useText(popupText);
  const { id, content, handBackAt } = request;
  const { isArmed, accepts } = useArmed();
  const end = useRef<HTMLDivElement>(null);
  const [choices, setChoices] = useState<Record<number, Choice>>({});
  const questions = content.type === 'questions' ? content.questions : [];
  const given = questions.map((question, index) => answerOf(question, choices[index]));
  const answers: Answer | undefined = given.every(Boolean) ? { type: 'answers', answers: given } : undefined;

  const send = async (answer: Answer, via: 'popup' | 'hotkey' = 'popup'): Promise<void> => {
    await attempt(call('requests.answer', { id, answer, via }));
    const jumps = answer.type === 'terminal' && session?.canJump && !request.isHeadless;
    // The request is handed back in any case, and the popup is gone before a failure could show.
    if (jumps) await call('inbox.jump', { sessionId: session.id }).catch(() => {});
  };
  const stopCountdown = (): unknown => handBackAt !== null && attempt(call('requests.stopCountdown', { id }));

  const onHotkey = useEffectEvent((action: 'allow' | 'deny'): void => {
    const mayAllow = isHotkeyAllowable(request) && fitsWhole(end.current);
    if (accepts() && (action === 'deny' || mayAllow)) send({ type: action }, 'hotkey');
  });
  useEffect(() => onPush((push) => push.type === 'hotkey' && onHotkey(push.action)), []);

  return (
    <section aria-label={text.request} className="flex max-h-[inherit] flex-col bg-surface" onInput={stopCountdown}>
      <RequestHeader request={request} session={session} pager={pager} />
      <Scroller label={text.details} className="flex-initial! gap-2! pt-0! pb-3!">
        <RequestBody request={request} />
        {questions.map((question, index) => (
          <QuestionFields
            key={question.question}
            question={question}
            choice={choices[index] ?? NO_CHOICE}
            onChange={(choice) => setChoices({ ...choices, [index]: choice })}
            onSubmit={() => answers && accepts() && send(answers)}
          />
        ))}
        <MoreBelow end={end} />
      </Scroller>
      {handBackAt !== null && <Countdown until={handBackAt} isHeadless={request.isHeadless} onStop={stopCountdown} />}
      <fieldset disabled={!isArmed} className="flex min-w-0 flex-col gap-2 border-t bg-panel px-4 py-3">
        <RequestActions request={request} answers={answers} onAnswer={send} />
      </fieldset>
    </section>
  );
}
