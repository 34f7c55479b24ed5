import type { ReactNode } from 'react';
import type { Explanation } from '../../src/core/explanation';
import type { Stretch } from '../components/changed-words';
import { VisibleText } from '../components/visible-text';
import { useLanguage } from '../shell/appearance';
import { permissionsText } from './texts';

/** The parts of a command that need the answer. Marking all of it would say nothing. */
export const marksOf = (command: string, explanation: Explanation | undefined): Stretch[] =>
  (explanation?.marks ?? []).flatMap(({ from, to }): Stretch[] =>
    to - from < command.trim().length ? [[from, to]] : [],
  );

/** The popup's line on why Claude Code asks. */
export function Why({ explanation }: { explanation: Explanation | undefined }): ReactNode {
  const language = useLanguage();
  if (!explanation) return null;
  const { reason, askedBefore } = explanation;
  return (
    <p data-why className="text-xs [overflow-wrap:anywhere]">
      <VisibleText>{reason[language]}</VisibleText>{' '}
      {askedBefore > 0 && <span className="text-muted">{permissionsText[language].askedBefore(askedBefore)}</span>}
    </p>
  );
}
