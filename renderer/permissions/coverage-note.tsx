import type { ReactNode } from 'react';
import type { Coverage } from '../../src/features/permissions/types';
import { Callout } from '../components/status';
import { VisibleText } from '../components/visible-text';
import { useLanguage } from '../shell/appearance';
import { permissionsText } from './texts';

/** What an allow rule would have done, and what speaks against it. */
export function CoverageNote({ coverage }: { coverage: Coverage | undefined }): ReactNode {
  const language = useLanguage();
  const text = permissionsText[language];
  // The line is kept, so that nothing moves when the answer comes.
  if (!coverage) return <div className="text-xs">&nbsp;</div>;
  const { covered, denied, deniedExamples, problem, warning, meetsNeeds } = coverage;
  if (problem) return <Callout tone="danger">{problem[language]}</Callout>;
  return (
    <>
      <div role="status" className="text-muted text-xs">
        {text.covers(covered)} {!meetsNeeds && <span className="text-warning">{text.missesThis}</span>}
      </div>
      {warning && <Callout tone="warning">{warning[language]}</Callout>}
      {denied > 0 && (
        <Callout tone="warning">
          {text.coversDenied(denied)}
          {deniedExamples.map((subject) => (
            <div key={subject} className="truncate font-mono text-xs" title={subject}>
              <VisibleText>{subject}</VisibleText>
            </div>
          ))}
        </Callout>
      )}
    </>
  );
}
