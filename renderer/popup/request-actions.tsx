import { CheckCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Answer } from '../../src/core/reply';
import type { PendingRequest } from '../../src/features/requests/types';
import { Button } from '../components/button';
import { isSubmitKey, TextInput } from '../components/fields';
import { useShortPath } from '../components/path';
import { VisibleText } from '../components/visible-text';
import { useText } from '../shell/appearance';
import { describeAlways } from './always-wording';
import { popupText } from './texts';

interface ActionsProps {
  request: PendingRequest;
  /** For questions: undefined until each has an answer. */
  answers: Answer | undefined;
  onAnswer(answer: Answer): void;
}

export function RequestActions({ request, answers, onAnswer }: ActionsProps): ReactElement {
  const text = useText(popupText);
  const shortPath = useShortPath();
  const [reason, setReason] = useState('');
  const { type } = request.content;
  const isPlain = type !== 'questions' && type !== 'plan';
  const deny = (stop?: boolean): void => onAnswer({ type: 'deny', reason, stop });
  const reasonLabel = type === 'plan' ? text.feedback : text.reason;
  return (
    <>
      {isPlain && request.suggestions.length > 0 && (
        <button
          type="button"
          onClick={() => onAnswer({ type: 'always' })}
          className="flex gap-2 rounded-md bg-accent-soft px-2.5 py-1 text-left text-accent [overflow-wrap:anywhere] enabled:hover:brightness-95 disabled:opacity-50"
        >
          <CheckCheck className="mt-0.5" />
          <span>
            <span className="font-semibold">{text.always}</span>{' '}
            <VisibleText>{describeAlways(request.suggestions, text, shortPath).sentence}</VisibleText>
          </span>
        </button>
      )}
      {type !== 'questions' && (
        <TextInput
          aria-label={reasonLabel}
          placeholder={reasonLabel}
          value={reason}
          onChange={setReason}
          onKeyDown={(event) => isSubmitKey(event) && reason.trim() !== '' && deny()}
        />
      )}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <Button variant="ghost" className="mr-auto -ml-2.5" onClick={() => onAnswer({ type: 'terminal' })}>
          {request.isHeadless ? text.handBack : text.terminal}
        </Button>
        {isPlain && (
          <>
            <Button onClick={() => deny(true)}>{text.denyAndStop}</Button>
            <Button onClick={() => deny()}>{text.deny}</Button>
            <Button variant="primary" onClick={() => onAnswer({ type: 'allow' })}>
              {text.allow}
            </Button>
          </>
        )}
        {type === 'plan' && (
          <>
            <Button onClick={() => deny()}>{text.revise}</Button>
            <Button onClick={() => onAnswer({ type: 'approve', mode: 'acceptEdits' })}>{text.approveEdits}</Button>
            <Button variant="primary" onClick={() => onAnswer({ type: 'approve', mode: 'default' })}>
              {text.approve}
            </Button>
          </>
        )}
        {type === 'questions' && (
          <>
            <Button onClick={() => deny()}>{text.decline}</Button>
            <Button variant="primary" disabled={!answers} onClick={() => answers && onAnswer(answers)}>
              {text.send}
            </Button>
          </>
        )}
      </div>
    </>
  );
}
