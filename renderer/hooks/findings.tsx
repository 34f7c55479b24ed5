import { Wrench } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Finding, Fix, Severity } from '../../src/features/hooks/doctor/finding';
import { applyFix } from '../../src/features/hooks/doctor/fixes';
import { isEditable } from '../../src/features/hooks/types';
import { oneLine } from '../../src/lib/text/excerpt';
import { Button } from '../components/button';
import { Card } from '../components/layout';
import { Badge, type Tone } from '../components/status';
import { VisibleText } from '../components/visible-text';
import { useLanguage, useText } from '../shell/appearance';
import { setParams } from '../shell/navigation';
import { updateDrafts, type WorkingFile } from './drafts';
import { tryEdit } from './entries';
import { hooksText } from './texts';

const SHOWN_AT_FIRST = 30;

export const SEVERITY_TONES: Record<Severity, Tone> = {
  fatal: 'danger',
  error: 'danger',
  warning: 'warning',
  info: 'neutral',
};

interface FindingsProps {
  findings: Finding[];
  /** The file that they are in, which gives each a link to its line and its fix. */
  file?: WorkingFile;
  /** For findings in a hook that is not in a file yet. */
  onFix?(fix: Fix): void;
}

export function Findings({ findings, file, onFix }: FindingsProps): ReactElement | null {
  const [text, language] = [useText(hooksText), useLanguage()];
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  if (findings.length === 0) return null;
  const fixWith =
    file && isEditable(file)
      ? (fix: Fix) => tryEdit(() => updateDrafts([file, { text: applyFix(file.draft.text, fix) }]))
      : onFix;
  return (
    <Card>
      {findings.slice(0, limit).map(({ rule, severity, message, offset, line, fix }) => (
        <div key={`${offset} ${rule} ${message.en}`} className="flex items-start gap-2 px-3 py-2" data-rule={rule}>
          <span className="flex pt-px">
            <Badge tone={SEVERITY_TONES[severity]}>{text.severities[severity]}</Badge>
          </span>
          <div className="flex min-w-0 flex-1 flex-wrap items-start gap-x-3 gap-y-1.5">
            <div className="min-w-0 flex-1 basis-64 break-words">
              <VisibleText>{message[language]}</VisibleText>{' '}
              {file && (
                <button
                  type="button"
                  className="text-accent underline"
                  onClick={() => setParams({ tab: 'json', path: file.path, line: String(line) })}
                >
                  {text.line(line)}
                </button>
              )}
            </div>
            {fix && fixWith && (
              <Button icon={Wrench} disabled={file?.isChecked === false} onClick={() => fixWith(fix)}>
                {oneLine(fix.title[language], 36)}
              </Button>
            )}
          </div>
        </div>
      ))}
      {findings.length > limit && (
        <Button className="m-2" onClick={() => setLimit(limit * 4)}>
          {text.showMore}
        </Button>
      )}
    </Card>
  );
}
