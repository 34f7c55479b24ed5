import { type ReactElement, type ReactNode, useState } from 'react';
import { idOf, type OwnRule } from '../../src/features/guard/settings';
import { escapeWildcards } from '../../src/lib/shell/marks';
import { withSlashes } from '../../src/lib/shell/paths';
import type { Localized } from '../../src/lib/text/localized';
import { textOf } from '../../src/lib/text/problem';
import { call, isDesktop } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Checkbox, Field, TextInput } from '../components/fields';
import { Callout, ErrorNote, Progress } from '../components/status';
import { commonText } from '../components/texts';
import { attempt } from '../components/toast';
import { VisibleText } from '../components/visible-text';
import { useText } from '../shell/appearance';
import { LevelChoice } from './level';
import { showRule } from './rule-list';
import { ScopeSelect } from './scope';
import { guardText } from './texts';
import { useSettled } from './use-settled';

/** What the rule would have done to the person's own log, or why it cannot be saved. */
function Replayed({ rule: { kind, pattern: typed, reads, project } }: { rule: OwnRule }): ReactNode {
  const text = useText(guardText);
  const pattern = useSettled(typed);
  const { data, error, isLoading } = useQuery(
    'guard.replay',
    pattern.trim() ? { kind, pattern, reads, project } : null,
  );
  if (error) return <ErrorNote error={error} />;
  if (!data) return isLoading && <Progress label={text.replaying} />;
  return (
    <Callout tone={data.stopped > 0 ? 'warning' : 'neutral'} className={isLoading ? 'animate-pulse' : undefined}>
      {data.total === 0 ? text.nothingToReplay : text.replayed(data.stopped, data.total)}
      {data.examples.map((example) => (
        <div key={example} title={example} className="truncate font-mono text-xs">
          <VisibleText>{example}</VisibleText>
        </div>
      ))}
    </Callout>
  );
}

/** A rule with an empty pattern is a new one. */
export function RuleDialog({ initial, onClose }: { initial: OwnRule; onClose(): void }): ReactElement {
  const text = useText(guardText);
  const [rule, setRule] = useState(initial);
  const [error, setError] = useState<Localized>();
  const change = (changes: Partial<OwnRule>): void => {
    setRule((current) => ({ ...current, ...changes }));
    setError(undefined);
  };
  const isPath = rule.kind === 'path';
  const replaces = initial.pattern === '' ? undefined : { id: idOf(initial), project: initial.project };
  const save = (): Promise<void> =>
    call('guard.saveRule', { rule, replaces }).then(
      ({ id, project }) => {
        onClose();
        showRule(id, project);
      },
      (failure) => setError(textOf(failure)),
    );
  const pick = async (kind: 'file' | 'folder'): Promise<void> => {
    const path = await attempt(call('desktop.pickPath', { kind, defaultPath: rule.project }));
    if (path) change({ pattern: escapeWildcards(withSlashes(path)) });
  };
  return (
    <Dialog
      title={replaces ? text.editRule : isPath ? text.protectPath : text.addCommandRule}
      onClose={onClose}
      onSubmit={save}
      actions={
        <Button type="submit" variant="primary" disabled={rule.pattern.trim() === ''}>
          {useText(commonText).save}
        </Button>
      }
    >
      <Field label={isPath ? text.pathPattern : text.commandPattern} hint={isPath ? text.pathHint : text.commandHint}>
        <TextInput
          className="font-mono text-xs"
          placeholder={isPath ? 'migrations/**/*.sql' : 'npm publish'}
          value={rule.pattern}
          onChange={(pattern) => change({ pattern })}
        />
      </Field>
      {isPath && isDesktop && (
        <div className="flex gap-2">
          <Button onClick={() => pick('file')}>{text.pickFile}</Button>
          <Button onClick={() => pick('folder')}>{text.pickFolder}</Button>
        </div>
      )}
      <div className="flex items-center gap-3">
        <LevelChoice value={rule.level} onChange={(level) => change({ level })} />
        <ScopeSelect value={rule.project} onChange={(project) => change({ project })} />
      </div>
      {isPath && (
        <div>
          <Checkbox checked={rule.reads ?? false} onChange={(reads) => change({ reads: reads || undefined })}>
            {text.readsToo}
          </Checkbox>
          {rule.reads && <p className="text-muted text-xs">{text.readsHint}</p>}
        </div>
      )}
      <Field label={text.advice}>
        <TextInput
          placeholder={text.advicePlaceholder}
          value={rule.advice ?? ''}
          onChange={(advice) => change({ advice })}
        />
      </Field>
      <div aria-live="polite">{error ? <ErrorNote error={error} /> : <Replayed rule={rule} />}</div>
    </Dialog>
  );
}
