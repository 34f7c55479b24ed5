import { type ReactElement, useId } from 'react';
import type { Question } from '../../src/core/permission';
import { classes } from '../components/classes';
import { CodeBlock } from '../components/code';
import { isSubmitKey, TextInput } from '../components/fields';
import { Badge } from '../components/status';
import { VisibleText } from '../components/visible-text';
import { useText } from '../shell/appearance';
import type { Choice } from './drafts';
import { KeyHint } from './keys';
import { popupText } from './texts';

export const NO_CHOICE: Choice = { picked: [], typed: '' };

/** Labels and free text. Empty while there is no answer. */
export function answerOf({ options, multiSelect }: Question, { picked, typed }: Choice = NO_CHOICE): string | string[] {
  const labels = options.filter((_, index) => picked.includes(index)).map(({ label }) => label);
  const given = [...labels, typed.trim()].filter(Boolean);
  return multiSelect ? given : (given[0] ?? '');
}

interface QuestionProps {
  question: Question;
  choice: Choice;
  /** The number keys choose among this question's options. */
  hasKeys: boolean;
  onChange(choice: Choice): void;
  onSubmit(): void;
}

export function QuestionFields({ question, choice, hasKeys, onChange, onSubmit }: QuestionProps): ReactElement {
  const text = useText(popupText);
  const name = useId();
  const { multiSelect, options, header } = question;
  const { picked } = choice;
  const pick = (index: number): void => {
    if (!multiSelect) onChange({ picked: [index], typed: '' });
    else
      onChange({
        ...choice,
        picked: picked.includes(index) ? picked.filter((at) => at !== index) : [...picked, index],
      });
  };
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1.5 whitespace-pre-wrap font-medium [overflow-wrap:anywhere]">
        {header && (
          <Badge tone="accent">
            <VisibleText>{header}</VisibleText>
          </Badge>
        )}{' '}
        <VisibleText>{question.question}</VisibleText>
        {multiSelect && <span className="font-normal text-muted"> ({text.chooseMany})</span>}
      </legend>
      {options.map(({ label, description, preview }, index) => (
        <label
          key={label}
          className={classes(
            'relative flex gap-2 rounded-md border px-2.5 py-1.5',
            picked.includes(index) ? 'border-accent bg-accent-soft' : 'hover:bg-panel',
          )}
        >
          <input
            type={multiSelect ? 'checkbox' : 'radio'}
            name={name}
            aria-keyshortcuts={hasKeys ? String(index + 1) : undefined}
            className="mt-0.5 shrink-0 self-start"
            checked={picked.includes(index)}
            onChange={() => pick(index)}
            onKeyDown={(event) => isSubmitKey(event) && onSubmit()}
          />
          <span className="min-w-0 flex-1 [overflow-wrap:anywhere]">
            <span className="mr-2 font-medium">
              <VisibleText>{label}</VisibleText>
            </span>
            <span className="text-muted">
              <VisibleText>{description ?? ''}</VisibleText>
            </span>
            {preview && <CodeBlock className="mt-1">{preview}</CodeBlock>}
          </span>
          {hasKeys && <KeyHint>{String(index + 1)}</KeyHint>}
        </label>
      ))}
      <TextInput
        aria-label={`${question.question} ${text.other}`}
        placeholder={text.other}
        value={choice.typed}
        onChange={(typed) => onChange({ picked: multiSelect ? picked : [], typed })}
        onKeyDown={(event) => isSubmitKey(event) && onSubmit()}
      />
    </fieldset>
  );
}
