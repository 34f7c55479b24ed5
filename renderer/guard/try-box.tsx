import { type ReactElement, useState } from 'react';
import { reachedPath } from '../../src/features/guard/explain';
import type { Finding } from '../../src/features/guard/types';
import { useQuery } from '../bridge/use-query';
import { Select, TextArea } from '../components/fields';
import { Path } from '../components/path';
import { Badge, ErrorNote } from '../components/status';
import { VisibleText } from '../components/visible-text';
import { useText } from '../shell/appearance';
import { setParams } from '../shell/navigation';
import { LevelBadge } from './level';
import { guardText } from './texts';
import { useSettled } from './use-settled';

const SHELLS = [
  { value: 'bash', label: 'Bash / zsh' },
  { value: 'powershell', label: 'PowerShell' },
];
const MAX_ROWS = 4;

function FindingLine({ finding, isPaused }: { finding: Finding; isPaused: boolean }): ReactElement {
  const path = reachedPath(finding);
  const text = useText(guardText);
  return (
    <div className="flex items-baseline gap-2">
      {isPaused ? <Badge>{text.paused}</Badge> : <LevelBadge level={finding.decision} />}
      <div className="flex min-w-0 flex-col items-start">
        <button
          type="button"
          className="text-left font-medium hover:underline"
          onClick={() => setParams({ rule: finding.rule })}
        >
          {useText(finding.title)}
        </button>
        <code className="font-mono text-muted text-xs [overflow-wrap:anywhere]">
          <VisibleText>{finding.matched}</VisibleText>
          {path && ' → '}
          {path && <Path path={path} className="whitespace-normal!" />}
        </code>
      </div>
    </div>
  );
}

export function TryBox({ folder }: { folder: string | undefined }): ReactElement {
  const text = useText(guardText);
  const [typed, setTyped] = useState('');
  const [shell, setShell] = useState('bash');
  const command = useSettled(typed);
  const isPaused = Boolean(useQuery('guard.pauseState').data?.until);
  const { data, error } = useQuery(
    'guard.check',
    command.trim() ? { command, folder, powershell: shell === 'powershell' } : null,
  );
  return (
    <div className="flex shrink-0 flex-col border-b bg-panel px-4 py-2">
      <div className="flex items-start gap-2">
        <TextArea
          aria-label={text.tryCommand}
          placeholder={text.tryPlaceholder}
          rows={Math.min(MAX_ROWS, typed.split('\n').length)}
          className="flex-1 resize-none font-mono text-xs"
          value={typed}
          onChange={setTyped}
        />
        <Select aria-label={text.shell} options={SHELLS} value={shell} onChange={setShell} />
      </div>
      <output aria-label={text.tryCommand} className="flex max-h-28 flex-col gap-1.5 overflow-y-auto not-empty:pt-2">
        <ErrorNote error={error} />
        {isPaused && data?.decision && <div className="text-muted">{text.passesForNow}</div>}
        {data?.findings.map((finding) => (
          <FindingLine
            key={`${finding.decision} ${finding.rule} ${finding.matched}`}
            finding={finding}
            isPaused={isPaused}
          />
        ))}
        {data?.decision && !folder && <div className="text-muted text-xs">{text.triedInEmptyProject}</div>}
        {data?.decision === null && (
          <div className="flex items-baseline gap-2">
            <Badge>{text.noOpinion}</Badge>
            <span className="text-muted">{folder ? text.levelHints.off : text.triedInEmptyProject}</span>
          </div>
        )}
      </output>
    </div>
  );
}
